package workitems

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events/request"
	"github.com/flowledger/flowledger/internal/core/input"
)

// Return goes back to an earlier task or to the start.
func (h Handler) Return(ctx context.Context, id string, to api.Handover) (api.Instance, error) {
	item, err := input.ParseItemID(h.Caller, id)
	if err != nil {
		return api.Instance{}, err
	}
	if err := input.CheckComment(to.Comment); err != nil {
		return api.Instance{}, err
	}
	back := instance.Return{Item: item.Number, To: to.To, Comment: to.Comment}
	asked := request.Return{Item: item.Number, To: to.To, Comment: to.Comment}
	return h.Executor.ExecuteAndAnswer(ctx, item.Instance, back, asked)
}
