package instances

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/events/request"
)

// StartPending starts an instance that was created without being started, if its definition still allows starts.
func (h Handler) StartPending(ctx context.Context, id string, choices api.Choices) (api.Instance, error) {
	view, err := h.Executor.Gate.Read(ctx, id)
	if err != nil {
		return api.Instance{}, err
	}
	if found := view.Instance(ctx); found.Status == api.StatusPending {
		of, err := h.Store.Definitions.State(ctx, h.Caller, found.DefinitionID)
		if err != nil {
			return api.Instance{}, err
		}
		if of.Suspended {
			return api.Instance{}, api.Suspended.Errorf(
				"cannot start %q: its definition %q is suspended; activate it first", id, of.ID)
		}
	}
	start := instance.Start{Choices: cloneChoices(choices)}
	return h.Executor.ExecuteAndAnswer(ctx, id, start, request.StartPending{Choices: events.Choices(choices)})
}
