package workitems

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/commands/bulk"
	"github.com/flowledger/flowledger/commands/executor"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/input"
	"github.com/flowledger/flowledger/internal/core/repository"
)

// FinishMany decides each item apart. Those of one instance are decided in the order given.
func (h Handler) FinishMany(ctx context.Context, many api.FinishMany) ([]api.BulkResult, error) {
	if err := h.Caller.Require(api.RoleUser, "act on work items"); err != nil {
		return nil, err
	}
	if err := bulk.CheckCount(len(many.IDs)); err != nil {
		return nil, err
	}
	finish, err := input.Finish(api.Finish{Outcome: many.Outcome, Comment: many.Comment})
	if err != nil {
		return nil, err
	}
	byInstance := map[string][]int{}
	for i, id := range many.IDs {
		of, _, _ := instance.SplitPartID[events.ItemNumber](id)
		byInstance[of] = append(byInstance[of], i)
	}
	results := make([]api.BulkResult, len(many.IDs))
	var group errgroup.Group
	group.SetLimit(executor.AtOnce)
	for _, places := range byInstance {
		group.Go(func() error {
			for _, i := range places {
				results[i] = bulk.Try(many.IDs[i], func() error { return h.finishOne(ctx, many.IDs[i], finish) })
			}
			return nil
		})
	}
	return results, group.Wait()
}

func (h Handler) finishOne(ctx context.Context, id string, finish api.Finish) error {
	item, err := input.ParseItemID(h.Caller, id)
	if err != nil {
		return err
	}
	command := instance.Finish{Item: item.Number, Finish: finish}
	_, err = h.Executor.ExecuteWithKey(ctx, item.Instance, command, repository.Idempotency{})
	return err
}
