package workitems

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/commands/bulk"
	"github.com/flowledger/flowledger/internal/core/input"
	"github.com/flowledger/flowledger/internal/core/repository"
)

// FinishMany decides each item apart, in the order given, which the next people's inboxes then keep.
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
	results := make([]api.BulkResult, len(many.IDs))
	for i, id := range many.IDs {
		results[i] = bulk.Try(id, func() error { return h.finishOne(ctx, id, finish) })
	}
	return results, nil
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
