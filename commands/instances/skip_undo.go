package instances

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events/request"
)

// SkipUndo gives up the undo that has an incident.
func (h Handler) SkipUndo(ctx context.Context, id string) (api.Instance, error) {
	if err := h.Caller.Require(api.RoleAdmin, "skip an undo"); err != nil {
		return api.Instance{}, err
	}
	return h.Executor.ExecuteAndAnswer(ctx, id, instance.SkipUndo{}, request.SkipUndo{})
}
