package workitems

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events/request"
	"github.com/flowledger/flowledger/internal/core/input"
)

// Claim makes the caller the assignee.
func (h Handler) Claim(ctx context.Context, id string) (api.Instance, error) {
	item, err := input.ParseItemID(h.Caller, id)
	if err != nil {
		return api.Instance{}, err
	}
	claim := instance.Claim{Item: item.Number}
	return h.Executor.ExecuteAndAnswer(ctx, item.Instance, claim, request.Claim{Item: item.Number})
}
