package instances

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events/request"
)

// RemindInstance nudges those whom an instance waits for.
func (h Handler) RemindInstance(ctx context.Context, id string) (api.Instance, error) {
	if err := h.Caller.Require(api.RoleUser, "send reminders"); err != nil {
		return api.Instance{}, err
	}
	return h.Executor.ExecuteAndAnswer(ctx, id, instance.Remind{}, request.Remind{})
}
