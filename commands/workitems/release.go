package workitems

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events/request"
	"github.com/flowledger/flowledger/internal/core/input"
)

// Release opens a claimed item to its candidates again.
func (h Handler) Release(ctx context.Context, id string) (api.Instance, error) {
	item, err := input.ParseItemID(h.Caller, id)
	if err != nil {
		return api.Instance{}, err
	}
	release := instance.Release{Item: item.Number}
	return h.Executor.ExecuteAndAnswer(ctx, item.Instance, release, request.Release{Item: item.Number})
}
