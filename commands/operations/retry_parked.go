package operations

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/flowledger/flowledger/aggregates/parked"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/commands/executor"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/paging"
)

// RetryParked tries one piece of parked work again.
func (h Handler) RetryParked(ctx context.Context, id string) (api.ParkedRetries, error) {
	if err := h.Caller.Require(api.RoleAdmin, "retry parked work"); err != nil {
		return api.ParkedRetries{}, err
	}
	return h.retry(ctx, id, true)
}

func (h Handler) retry(ctx context.Context, id string, vouched bool) (api.ParkedRetries, error) {
	state, err := h.Store.Parked.State(ctx, h.Caller, id)
	if err != nil {
		return api.ParkedRetries{}, err
	}
	if !state.Parked {
		return api.ParkedRetries{}, parked.NotFound(id)
	}
	outcome, rule := api.ParkedRetries{Done: 1}, (*parked.State).Finish
	if failure := h.Redo(ctx, h.Caller.Tenant, state.Work, vouched); failure != nil {
		outcome = api.ParkedRetries{Failed: 1, Error: failure.Error()}
		rule = func(state *parked.State) []events.Fact { return state.FailAgain(failure.Error()) }
	}
	record := func(state *parked.State) ([]events.Fact, error) { return rule(state), nil }
	if _, err := h.Store.Parked.Record(ctx, h.Caller, id, record); err != nil {
		return api.ParkedRetries{}, err
	}
	return outcome, nil
}

// RetryAllParked tries again all that the tenant has parked now.
func (h Handler) RetryAllParked(ctx context.Context) (api.ParkedRetries, error) {
	var total api.ParkedRetries
	if err := h.Caller.Require(api.RoleAdmin, "retry parked work"); err != nil {
		return total, err
	}
	views, began := h.Views.For(h.Caller), h.Store.Now()
	var mu sync.Mutex
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(executor.AtOnce)
	list := func(part api.Paging) (api.Page[api.ParkedWork], error) { return views.Parked().List(ctx, part) }
	err := paging.Each(list, func(work api.ParkedWork) error {
		if work.ParkedAt.After(began) {
			return nil // It may follow from a retry, and there would be no end.
		}
		group.Go(func() error {
			one, err := h.retry(ctx, work.ID, false)
			if errors.Is(err, api.NotFound) {
				return nil
			}
			mu.Lock()
			defer mu.Unlock()
			total.Done, total.Failed, total.Error = total.Done+one.Done, total.Failed+one.Failed, cmp.Or(total.Error, one.Error)
			return err
		})
		return nil
	})
	if failure := group.Wait(); failure != nil {
		return total, failure
	}
	return total, err
}
