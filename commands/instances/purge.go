package instances

import (
	"context"
	"errors"

	"golang.org/x/sync/errgroup"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/commands/executor"
)

// PurgeDefinition deletes the instances of a definition's deleted versions, a page at a time.
func (h Handler) PurgeDefinition(ctx context.Context, id string) error {
	state, err := h.Store.Definitions.State(ctx, h.Caller, id)
	if err != nil {
		return err
	}
	return h.purge(ctx, api.InstanceQuery{DefinitionID: id}, state.WasDeleted)
}

// PurgeLate deletes an instance that started on, or moved to, a version that has been deleted.
func (h Handler) PurgeLate(ctx context.Context, id, definitionID string) error {
	state, err := h.Store.Definitions.State(ctx, h.Caller, definitionID)
	if err != nil {
		return err
	}
	return h.Executor.ExecuteIfExists(ctx, id, instance.Delete{OfVersions: state.WasDeleted})
}

// PurgeChildren deletes the children of a deleted instance.
func (h Handler) PurgeChildren(ctx context.Context, id string) error {
	// Reading it makes the views wait for its delete, and so for every child before that.
	if _, err := h.Store.Instances.Read(ctx, h.Caller, id); err != nil {
		return err
	}
	return h.purge(ctx, api.InstanceQuery{ParentID: id}, func(int) bool { return true })
}

func (h Handler) purge(ctx context.Context, query api.InstanceQuery, ofVersions func(int) bool) error {
	var group errgroup.Group
	group.SetLimit(executor.AtOnce)
	// The position is fixed, or each page would wait for the deletes of the page before.
	err := h.Views.For(h.Caller).Work().EachInstance(ctx, query, func(found api.Instance) error {
		if ofVersions(found.Version) {
			group.Go(func() error {
				return h.Executor.ExecuteIfExists(ctx, found.ID, instance.Delete{OfVersions: ofVersions})
			})
		}
		return ctx.Err()
	})
	return errors.Join(err, group.Wait())
}
