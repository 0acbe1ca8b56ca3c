package instances

import (
	"context"
	"errors"

	"golang.org/x/sync/errgroup"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/commands/executor"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/paging"
	"github.com/flowledger/flowledger/projections/work"
)

// PurgeDefinition deletes the instances of a definition's deleted versions. The unfinished ones go first, which takes
// no index; the rest wait for it.
func (h Handler) PurgeDefinition(ctx context.Context, id string) error {
	state, err := h.Store.Definitions.State(ctx, h.Caller, id)
	if err != nil {
		return err
	}
	// The position is fixed, or each page would wait for the deletes of the page before.
	views := h.Views.For(h.Caller)
	p := h.newPurge(ctx, state.WasDeleted)
	err = paging.Each(
		func(part api.Paging) (api.Page[work.Unfinished], error) {
			return views.Work().OfDefinition(ctx, id, part)
		},
		func(found work.Unfinished) error { return p.delete(found.ID, found.Version) })
	if err := errors.Join(err, p.Wait()); err != nil {
		return err
	}
	all := h.Views.For(h.Caller).Index(h.Caller.Caller)
	if err := all.Source.Await(ctx); err != nil {
		return err
	}
	err = all.EachInstance(ctx, api.InstanceQuery{DefinitionID: id}, func(found api.Instance) error {
		return p.delete(found.ID, found.Version)
	})
	return errors.Join(err, p.Wait())
}

// PurgeLate deletes an instance that started on, or moved to, a version that has been deleted.
func (h Handler) PurgeLate(ctx context.Context, id, definitionID string) error {
	state, err := h.Store.Definitions.State(ctx, h.Caller, definitionID)
	if err != nil {
		return err
	}
	return h.Executor.ExecuteIfExists(ctx, id, instance.Delete{OfVersions: state.WasDeleted})
}

// PurgeChildren deletes the children of a deleted instance, which its own events name.
func (h Handler) PurgeChildren(ctx context.Context, id string) error {
	p := h.newPurge(ctx, func(int) bool { return true })
	err := h.Store.Replay(ctx, events.KindInstance.Stream(h.Caller.Tenant, id), 0, func(e *events.Event) error {
		if call, calls := e.Fact.(*events.ChildCalled); calls {
			return p.delete(call.ChildID, call.Version)
		}
		return nil
	})
	return errors.Join(err, p.Wait())
}

// purge deletes instances, some at a time.
type purge struct {
	errgroup.Group
	ctx        context.Context
	executor   executor.Executor
	ofVersions func(int) bool
}

func (h Handler) newPurge(ctx context.Context, ofVersions func(int) bool) *purge {
	p := &purge{ctx: ctx, executor: h.Executor, ofVersions: ofVersions}
	p.SetLimit(executor.AtOnce)
	return p
}

func (p *purge) delete(id string, version int) error {
	if p.ofVersions(version) {
		p.Go(func() error { return p.executor.ExecuteIfExists(p.ctx, id, instance.Delete{OfVersions: p.ofVersions}) })
	}
	return p.ctx.Err()
}
