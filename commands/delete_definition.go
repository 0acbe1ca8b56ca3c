package commands

import (
	"context"
	"errors"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/flowledger/flowledger/aggregates/definition"
	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/projections"
)

// DeleteDefinition deletes one version or all. A subscriber deletes their instances.
func (s *Session) DeleteDefinition(ctx context.Context, target api.DeleteDefinition) error {
	if err := s.require(api.RoleDesigner, "delete definitions"); err != nil {
		return err
	}
	_, err := s.changeDefinition(ctx, target.DefinitionID, true,
		func(state *definition.State, _ time.Time) ([]events.Fact, *definition.State, error) {
			facts, next, err := definition.Decide(state, definition.Delete{Number: target.Version})
			if err == nil && !s.caller.Admin {
				err = s.checkNoInstances(ctx, state, target.Version)
			}
			if err == nil && !target.Force {
				err = s.checkUnused(ctx, events.Release{DefinitionID: state.ID, Version: target.Version})
			}
			return facts, next, err
		})
	return err
}

// checkNoInstances keeps a designer from removing instances by way of their definition.
func (s *Session) checkNoInstances(ctx context.Context, state *definition.State, number int) error {
	query := api.InstanceQuery{DefinitionID: state.ID}
	if version := state.Numbered(number); version != nil {
		if version.Draft {
			return nil
		}
		query.VersionID = version.ID
	}
	views, err := s.currentViews(ctx)
	if err != nil {
		return err
	}
	return projections.Each(instancesOf(ctx, views, query), func(api.Instance) error {
		return api.Forbidden.Errorf("deleting this would delete instances of %q, which takes the role admin", state.ID)
	})
}

// instancesOf pages through all instances that a query matches.
func instancesOf(
	ctx context.Context, views projections.Tenant, query api.InstanceQuery,
) func(api.Paging) (api.Page[api.Instance], error) {
	return func(paging api.Paging) (api.Page[api.Instance], error) {
		query.Paging = paging
		return views.Instances(ctx, instance.Caller{Admin: true}, query)
	}
}

func (s *Session) checkUnused(ctx context.Context, callee events.Release) error {
	views, err := s.currentViews(ctx)
	if err != nil {
		return err
	}
	callers, err := projections.All(
		func(paging api.Paging) (api.Page[string], error) { return views.Pinning(ctx, callee, paging) },
	)
	if err != nil || len(callers) == 0 {
		return err
	}
	return api.InUse.Errorf(
		"cannot delete from %q what the published version of %.500s calls; "+
			"publish that without the call, or force the delete",
		callee.DefinitionID, strings.Join(callers, ", "))
}

// atOnce is how many instances one request or effect works on at a time, so that their appends share a sync.
const atOnce = 32

// PurgeDefinition deletes the instances of a definition's deleted versions, a page at a time.
func (s *Session) PurgeDefinition(ctx context.Context, id string) error {
	found, err := s.engine.definitions.read(ctx, s, id)
	if err != nil {
		return err
	}
	return s.purge(ctx, api.InstanceQuery{DefinitionID: id}, found.state.WasDeleted)
}

// PurgeLate deletes instances that started on, or moved to, a version that has since been deleted.
func (s *Session) PurgeLate(ctx context.Context, version events.Release, ids []string) error {
	found, err := s.engine.definitions.read(ctx, s, version.DefinitionID)
	if err != nil || !found.state.WasDeleted(version.Version) {
		return err
	}
	for _, id := range ids {
		err = errors.Join(err, s.tell(ctx, id, instance.Delete{OfVersions: found.state.WasDeleted}))
	}
	return err
}

// PurgeChildren deletes the children of a deleted instance.
func (s *Session) PurgeChildren(ctx context.Context, id string) error {
	if _, err := s.engine.instances.read(ctx, s, id); err != nil {
		return err
	}
	return s.purge(ctx, api.InstanceQuery{ParentID: id}, func(int) bool { return true })
}

func (s *Session) purge(ctx context.Context, query api.InstanceQuery, ofVersions func(int) bool) error {
	var group errgroup.Group
	group.SetLimit(atOnce)
	// The position is fixed, or each page would wait for the deletes of the page before.
	err := projections.Each(instancesOf(ctx, s.views(), query), func(found api.Instance) error {
		if ofVersions(found.Version) {
			group.Go(func() error { return s.tell(ctx, found.ID, instance.Delete{OfVersions: ofVersions}) })
		}
		return ctx.Err()
	})
	return errors.Join(err, group.Wait())
}

// except drops refusals that only mean that there is nothing left to do.
func except(err error, codes ...api.Code) error {
	for _, code := range codes {
		if errors.Is(err, code) {
			return nil
		}
	}
	return err
}
