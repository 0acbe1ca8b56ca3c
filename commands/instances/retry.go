package instances

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events/request"
)

// RetryInstance tries again every step that has an incident.
func (h Handler) RetryInstance(ctx context.Context, id string) (api.Instance, error) {
	if err := h.Caller.Require(api.RoleAdmin, "retry instances"); err != nil {
		return api.Instance{}, err
	}
	return h.Executor.ExecuteAndAnswer(ctx, id, instance.Retry{}, request.Retry{})
}
