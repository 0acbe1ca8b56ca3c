package instances

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events/request"
)

// DeleteInstance removes an instance from every query.
func (h Handler) DeleteInstance(ctx context.Context, id string) error {
	if err := h.Caller.Require(api.RoleAdmin, "delete instances"); err != nil {
		return err
	}
	_, err := h.Executor.Execute(ctx, id, instance.Delete{}, request.Delete{})
	return err
}
