package workitems

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/events/request"
	"github.com/flowledger/flowledger/internal/core/input"
)

// Finish approves or rejects a work item.
func (h Handler) Finish(ctx context.Context, id string, finish api.Finish) (api.Instance, error) {
	item, err := input.ParseItemID(h.Caller, id)
	if err != nil {
		return api.Instance{}, err
	}
	finish, err = input.Finish(finish)
	if err != nil {
		return api.Instance{}, err
	}
	asked := request.Finish{
		Item: item.Number, Outcome: finish.Outcome, Comment: finish.Comment, Variables: finish.Variables,
		Choices: events.Choices(finish.Choices),
	}
	return h.Executor.ExecuteAndAnswer(ctx, item.Instance, instance.Finish{Item: item.Number, Finish: finish}, asked)
}
