package organisation

import (
	"context"
	"errors"
	"slices"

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
	// An item from which the user is barred is not listed as theirs, and is stranded if it has nobody else.
	for _, query := range []api.WorkItemQuery{{Assignee: user}, {Stranded: true}} {
		if err := h.handOverList(ctx, query, user, to, &done); err != nil {
			return api.HandedOver{}, err
		}
	}
	return done, nil
}

// handOverList hands over those items of a list that may be the user's, and have not been refused already.
func (h Handler) handOverList(
	ctx context.Context,
	query api.WorkItemQuery,
	user, to string,
	done *api.HandedOver,
) error {
	refused := map[string]bool{}
	for _, item := range done.Refused {
		refused[item.ID] = true
	}
	query.Limit = paging.MaxLimit
	for {
		page, err := h.Executor.Gate.WorkItems(ctx, query)
		if err != nil {
			return err
		}
		items := slices.DeleteFunc(page.Items, func(item api.WorkItem) bool {
			return refused[item.ID] || item.Assignee != user && !item.Abridged && !slices.Contains(item.Candidates.UserIDs, user)
		})
		err = h.handOverItems(ctx, items, user, to, done)
		if err != nil || page.Next == "" {
			return err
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
			case repository.HasCode(err, api.Forbidden, api.DuplicateSigner, api.Internal):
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
