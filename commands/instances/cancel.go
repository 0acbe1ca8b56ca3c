package instances

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events/request"
	"github.com/flowledger/flowledger/internal/core/input"
)

// CancelInstance ends an instance. Its starter may withdraw it.
func (h Handler) CancelInstance(ctx context.Context, id, comment string) (api.Instance, error) {
	if err := h.Caller.Require(api.RoleUser, "cancel instances"); err != nil {
		return api.Instance{}, err
	}
	if err := input.CheckComment(comment); err != nil {
		return api.Instance{}, err
	}
	return h.Executor.ExecuteAndAnswer(ctx, id, instance.Cancel{Comment: comment}, request.Cancel{Comment: comment})
}
