package workitems

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events/request"
	"github.com/flowledger/flowledger/internal/core/input"
)

// Forward makes another person the assignee.
func (h Handler) Forward(ctx context.Context, id string, to api.Handover) (api.Instance, error) {
	item, err := input.ParseItemID(h.Caller, id)
	if err != nil {
		return api.Instance{}, err
	}
	if err := input.CheckComment(to.Comment); err != nil {
		return api.Instance{}, err
	}
	if err := h.checkCanAct(ctx, "to", to.To); err != nil {
		return api.Instance{}, err
	}
	forward := instance.Forward{Item: item.Number, To: to.To, Comment: to.Comment}
	asked := request.Forward{Item: item.Number, To: to.To, Comment: to.Comment}
	return h.Executor.ExecuteAndAnswer(ctx, item.Instance, forward, asked)
}
