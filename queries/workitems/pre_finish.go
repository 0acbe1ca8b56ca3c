package workitems

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/core/input"
)

// PreFinish says which choices a finish would have to make.
func (h Handler) PreFinish(ctx context.Context, id string, finish api.Finish) ([]api.Need, error) {
	item, err := input.ParseItemID(h.Caller, id)
	if err != nil {
		return nil, err
	}
	finish, err = input.Finish(finish)
	if err != nil {
		return nil, err
	}
	view, err := h.instanceOf(ctx, item)
	if err != nil {
		return nil, err
	}
	needs, err := view.Needs(ctx, instance.Finish{Item: item.Number, Finish: finish}, h.Environment)
	return append([]api.Need{}, needs...), err
}
