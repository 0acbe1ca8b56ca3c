package instances

import (
	"context"
	"strconv"

	"github.com/flowledger/flowledger/aggregates/definition"
	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/access"
	"github.com/flowledger/flowledger/queries/identity"
)

// PreviewInstance gives the tasks of an instance that have not opened yet.
func (h Handler) PreviewInstance(ctx context.Context, id string) (api.Route, error) {
	view, err := h.Gate.Read(ctx, id)
	if err != nil {
		return api.Route{}, err
	}
	return view.Route(ctx, h.Environment)
}

// PreviewStart says what a start would lead to.
func (h Handler) PreviewStart(ctx context.Context, start api.PreviewStart) (api.Preview, error) {
	source := h.Environment
	if err := source.Caller.Require(api.RoleUser, "preview requests"); err != nil {
		return api.Preview{}, err
	}
	if start.DefinitionID == "" {
		return api.Preview{}, api.InvalidRequest.Errorf("give a definitionId")
	}
	version, err := h.versionToPreview(ctx, start)
	if err != nil {
		return api.Preview{}, err
	}
	g, err := source.Store.Graph(ctx, source.Caller.Tenant, version.Model)
	if err != nil {
		return api.Preview{}, err
	}
	if version.Draft {
		if err := h.Checker.Check(ctx, g.Model, events.Notes{}); err != nil {
			return api.Preview{}, err
		}
	}
	trial, err := h.tryStart(ctx, g, start)
	return trial.Preview, err
}

func (h Handler) tryStart(ctx context.Context, g *graph.Graph, start api.PreviewStart) (instance.Trial, error) {
	source := h.Environment
	variables, err := values.Normalize(start.Variables)
	if err != nil {
		return instance.Trial{}, err
	}
	if start.Starter != "" && start.Starter != source.Caller.ID {
		source.Caller, err = h.asStarter(ctx, start.Starter)
		if err != nil {
			return instance.Trial{}, err
		}
	}
	create := instance.Create{
		Origin:  events.Origin{DefinitionID: start.DefinitionID, Starter: source.Caller.ID, Variables: variables},
		Choices: start.Choices,
	}
	if err := source.PrepareStart(ctx, g, &create); err != nil {
		return instance.Trial{}, err
	}
	return h.Gate.PreviewStart(ctx, g, create, source)
}

func (h Handler) requireRightToPreview(start api.PreviewStart) error {
	caller := h.Environment.Caller
	if start.Version != 0 || start.Starter != "" && start.Starter != caller.ID {
		return caller.Require(api.RoleDesigner, "preview another version, or as another starter")
	}
	return nil
}

func (h Handler) versionToPreview(ctx context.Context, start api.PreviewStart) (*definition.Version, error) {
	if err := h.requireRightToPreview(start); err != nil {
		return nil, err
	}
	caller := h.Environment.Caller
	state, err := h.Environment.Store.Definitions.State(ctx, caller, start.DefinitionID)
	if err != nil {
		return nil, err
	}
	if start.Version == 0 {
		return state.Startable(nil)
	}
	return state.Select(api.Selector(strconv.Itoa(start.Version)))
}

// asStarter is the caller as whom a designer tries a start out. It has that person's groups, and none of their roles.
func (h Handler) asStarter(ctx context.Context, id string) (*access.Caller, error) {
	if err := values.CheckID("the starter", id); err != nil {
		return nil, err
	}
	designer := h.Environment.Caller
	user, err := h.Environment.Store.Users.State(ctx, designer, id)
	if err != nil {
		return nil, err
	}
	groups, err := identity.GroupsOf(ctx, h.Environment.Store, designer, user)
	if err != nil {
		return nil, err
	}
	starter := &access.Caller{Tenant: designer.Tenant, Carried: designer.Carried}
	starter.Caller = instance.Caller{ID: id, Groups: groups}
	starter.Seen.Raise(designer.Seen.Get())
	return starter, nil
}
