package organisation

import (
	"context"
	"errors"

	"golang.org/x/sync/errgroup"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/commands/executor"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/paging"
	"github.com/flowledger/flowledger/internal/core/repository"
)

// HandOver passes a user's open items, reports and departments to a successor. The successor is named first, so that
// no rule gives a disabled user new items meanwhile. Each step is harmless to repeat.
func (h Handler) HandOver(ctx context.Context, user, to string) (api.HandedOver, error) {
	if err := h.Caller.Require(api.RoleAdmin, "hand work over"); err != nil {
		return api.HandedOver{}, err
	}
	if err := h.checkCanWork(ctx, "to", to); err != nil {
		return api.HandedOver{}, err
	}
	if err := h.People.PassOn(ctx, user, to); err != nil {
		return api.HandedOver{}, err
	}
	if _, err := h.Views.Current(ctx, h.Caller); err != nil {
		return api.HandedOver{}, err
	}
	done := api.HandedOver{Refused: []api.RefusedItem{}}
	query := api.WorkItemQuery{Paging: api.Paging{Limit: paging.MaxLimit}, Assignee: user}
	for {
		page, err := h.Executor.Gate.WorkItems(ctx, query)
		if err != nil {
			return api.HandedOver{}, err
		}
		if err := h.handOverItems(ctx, page.Items, user, to, &done); err != nil {
			return api.HandedOver{}, err
		}
		if page.Next == "" {
			return done, nil
		}
		query.Cursor = page.Next
	}
}

// handOverItems adds what became of each item to done. An item that is gone or closed by now is not counted.
func (h Handler) handOverItems(ctx context.Context, items []api.WorkItem, user, to string, done *api.HandedOver) error {
	moved, refusals := make([]bool, len(items)), make([]*api.Error, len(items))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(executor.AtOnce)
	for i, item := range items {
		group.Go(func() error {
			_, number, _ := instance.SplitPartID[events.ItemNumber](item.ID)
			command := instance.HandOver{Item: number, From: user, To: to}
			result, err := h.Executor.ExecuteWithKey(ctx, item.InstanceID, command, repository.Idempotency{})
			moved[i] = result.TookEffect()
			switch {
			case repository.HasCode(err, api.Forbidden, api.DuplicateSigner):
				refusals[i], _ = errors.AsType[*api.Error](err)
			case !errors.Is(err, api.NotFound):
				return err
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	for i, refusal := range refusals {
		if refusal != nil {
			done.Refused = append(done.Refused, api.RefusedItem{ID: items[i].ID, Code: refusal.Code, Detail: refusal.Detail})
		} else if moved[i] {
			done.Items++
		}
	}
	return nil
}
