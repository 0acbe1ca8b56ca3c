package workitems

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events/request"
	"github.com/flowledger/flowledger/internal/core/input"
)

// AddSigner opens one more item that the task needs.
func (h Handler) AddSigner(ctx context.Context, id, user string) (api.Instance, error) {
	item, err := input.ParseItemID(h.Caller, id)
	if err != nil {
		return api.Instance{}, err
	}
	if err := h.checkCanAct(ctx, "user", user); err != nil {
		return api.Instance{}, err
	}
	add := instance.AddSigner{Item: item.Number, User: user}
	return h.Executor.ExecuteAndAnswer(ctx, item.Instance, add, request.AddSigner{Item: item.Number, User: user})
}
