package instances

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/commands/bulk"
	"github.com/flowledger/flowledger/commands/executor"
	"github.com/flowledger/flowledger/events/request"
)

// BulkInstances cancels or deletes each instance apart.
func (h Handler) BulkInstances(ctx context.Context, action api.BulkAction, ids []string) ([]api.BulkResult, error) {
	role, act := api.RoleAdmin, h.DeleteInstance
	if action == api.BulkCancel {
		role = api.RoleUser
		act = func(ctx context.Context, id string) error {
			_, err := h.Executor.Execute(ctx, id, instance.Cancel{}, request.Cancel{})
			return err
		}
	}
	if err := h.Caller.Require(role, "delete instances"); err != nil {
		return nil, err
	}
	if err := bulk.Check(action, len(ids), api.BulkDelete, api.BulkCancel); err != nil {
		return nil, err
	}
	results := make([]api.BulkResult, len(ids))
	var group errgroup.Group
	group.SetLimit(executor.AtOnce)
	for i, id := range ids {
		group.Go(func() error {
			results[i] = bulk.Try(id, func() error { return act(ctx, id) })
			return nil
		})
	}
	return results, group.Wait()
}
