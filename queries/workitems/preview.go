package workitems

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/core/input"
)

// PreviewFinish says what finishing an item would lead to.
func (h Handler) PreviewFinish(ctx context.Context, id string, finish api.Finish) (api.Preview, error) {
	item, err := input.ParseItemID(h.Caller, id)
	if err != nil {
		return api.Preview{}, err
	}
	finish, err = input.Finish(finish)
	if err != nil {
		return api.Preview{}, err
	}
	view, err := h.instanceOf(ctx, item)
	if err != nil {
		return api.Preview{}, err
	}
	return view.PreviewFinish(ctx, instance.Finish{Item: item.Number, Finish: finish}, h.Environment)
}
