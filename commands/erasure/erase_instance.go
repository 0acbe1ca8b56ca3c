package erasure

import (
	"context"
	"time"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/commands/executor"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/repository"
)

// EraseInstance erases a top-level instance with its children, and waits until their data is gone.
func (h Handler) EraseInstance(ctx context.Context, id string, erase api.Erase) (api.Erased, error) {
	if err := h.admit("erase instances", erase.Reason); err != nil {
		return api.Erased{}, err
	}
	var erased api.Erased
	err := h.exclusively(ctx, func(held context.Context) (err error) {
		erased.Instances, err = h.eraseFamily(held, id, erase.Reason, time.Time{})
		return err
	})
	if err != nil {
		return api.Erased{}, err
	}
	return h.awaitGone(ctx, erased)
}

// eraseFamily records the erasure of a top-level instance if the survey allows it, and gives the size of its family.
// The caller has the tenant's lock.
func (h Handler) eraseFamily(ctx context.Context, id, reason string, since time.Time) (int, error) {
	family, err := h.familyOf(ctx, id, since)
	if err != nil {
		return 0, err
	}
	_, err = h.markInstance(ctx, id, reason, family)
	return family, err
}

// familyOf is the survey of an instance, or what that found if it has been erased.
func (h Handler) familyOf(ctx context.Context, id string, since time.Time) (int, error) {
	root, err := h.Store.Instances.Read(ctx, h.Caller, id)
	if err != nil {
		return 0, err
	}
	if !root.State.Erased {
		return h.survey(ctx, root.State, since)
	}
	family := 0
	err = h.Store.Replay(
		ctx,
		events.KindInstance.Stream(h.Caller.Tenant, id),
		root.Revision(),
		func(e *events.Event) error {
			if erasure, is := e.Fact.(*events.InstanceErased); is {
				family = erasure.Instances
			}
			return nil
		},
	)
	if err == nil && family == 0 {
		return 0, instance.NotFound(id)
	}
	return family, err
}

func (h Handler) markInstance(ctx context.Context, id, reason string, family int) (executor.Result, error) {
	decide := func(state *instance.State, _ time.Time) ([]events.Fact, *instance.State, error) {
		return state.Erase(reason, family), nil, nil
	}
	return h.Executor.Change(ctx, repository.Change[*instance.State]{ID: id, Decide: decide})
}
