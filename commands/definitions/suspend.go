package definitions

import (
	"context"
	"time"

	"github.com/flowledger/flowledger/aggregates/definition"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// SuspendDefinition refuses new starts.
func (h Handler) SuspendDefinition(ctx context.Context, id string) (api.Version, error) {
	return h.suspend(ctx, id, true)
}

// ActivateDefinition allows them again.
func (h Handler) ActivateDefinition(ctx context.Context, id string) (api.Version, error) {
	return h.suspend(ctx, id, false)
}

func (h Handler) suspend(ctx context.Context, id string, command definition.Suspend) (api.Version, error) {
	if err := h.Caller.Require(api.RoleDesigner, "change definitions"); err != nil {
		return api.Version{}, err
	}
	done, err := h.execute(ctx, id, func(state *definition.State, _ time.Time) ([]events.Fact, error) {
		return factsOf(state, command)
	})
	if err != nil {
		return api.Version{}, err
	}
	return h.Checker.Present(ctx, done.State, done.State.Latest())
}
