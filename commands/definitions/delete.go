package definitions

import (
	"context"
	"strings"
	"time"

	"github.com/flowledger/flowledger/aggregates/definition"
	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/paging"
)

// DeleteDefinition deletes one version or all. Their instances refuse every command once it has answered, and a
// subscriber deletes them.
func (h Handler) DeleteDefinition(ctx context.Context, target api.DeleteDefinition) error {
	if err := h.Caller.Require(api.RoleDesigner, "delete definitions"); err != nil {
		return err
	}
	_, err := h.executeAlone(ctx, target.DefinitionID, func(state *definition.State, _ time.Time) ([]events.Fact, error) {
		facts, err := factsOf(state, definition.Delete{Number: target.Version})
		if err != nil {
			return nil, err
		}
		if !h.Caller.Admin {
			if err := h.checkNoInstances(ctx, state, target.Version); err != nil {
				return nil, err
			}
		}
		if target.Force {
			return facts, nil
		}
		return facts, h.checkUnused(ctx, events.Release{DefinitionID: state.ID, Version: target.Version})
	})
	return err
}

// MayDeleteDefinition refuses a caller whose role would not let them delete a version, or with 0 all.
func (h Handler) MayDeleteDefinition(ctx context.Context, id string, version int) error {
	if err := h.Caller.Require(api.RoleDesigner, "delete definitions"); err != nil || h.Caller.Admin {
		return err
	}
	state, err := h.Store.Definitions.State(ctx, h.Caller, id)
	if err != nil {
		return err
	}
	return h.checkNoInstances(ctx, state, version)
}

// checkNoInstances keeps a designer from removing instances by way of their definition.
func (h Handler) checkNoInstances(ctx context.Context, state *definition.State, number int) error {
	query := api.InstanceQuery{DefinitionID: state.ID}
	if version := state.Numbered(number); version != nil {
		if version.Draft {
			return nil
		}
		query.VersionID = version.ID
	}
	views, err := h.Views.Current(ctx, h.Caller)
	if err != nil {
		return err
	}
	return views.Index(instance.Caller{Admin: true}).EachInstance(ctx, query, func(api.Instance) error {
		return api.Forbidden.Errorf("deleting this would delete instances of %q, which takes the role admin", state.ID)
	})
}

func (h Handler) checkUnused(ctx context.Context, callee events.Release) error {
	views, err := h.Views.Current(ctx, h.Caller)
	if err != nil {
		return err
	}
	callers, err := paging.All(func(part api.Paging) (api.Page[string], error) {
		return views.Catalog().Pinning(ctx, callee, part)
	})
	if err != nil || len(callers) == 0 {
		return err
	}
	return api.InUse.Errorf("cannot delete from %q what the published version of %.500s calls; "+
		"publish that without the call, or force the delete", callee.DefinitionID, strings.Join(callers, ", "))
}
