package instances

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events/request"
)

// SuspendInstance holds an instance. A subscriber does the same to the children that it waits for.
func (h Handler) SuspendInstance(ctx context.Context, id string) (api.Instance, error) {
	if err := h.Caller.Require(api.RoleAdmin, "suspend instances"); err != nil {
		return api.Instance{}, err
	}
	return h.Executor.ExecuteAndAnswer(ctx, id, instance.Suspend{}, request.Suspend{})
}

// ResumeInstance lets it go on.
func (h Handler) ResumeInstance(ctx context.Context, id string) (api.Instance, error) {
	if err := h.Caller.Require(api.RoleAdmin, "resume instances"); err != nil {
		return api.Instance{}, err
	}
	return h.Executor.ExecuteAndAnswer(ctx, id, instance.Resume{}, request.Resume{})
}
