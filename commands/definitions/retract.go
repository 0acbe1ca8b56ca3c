package definitions

import (
	"context"
	"time"

	"github.com/flowledger/flowledger/aggregates/definition"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// Retract takes the published version offline, and gives that version.
func (h Handler) Retract(ctx context.Context, id string) (api.Version, error) {
	return h.retract(ctx, id, "")
}

// retract takes the id of the version that the caller means, if they named one.
func (h Handler) retract(ctx context.Context, id, versionID string) (api.Version, error) {
	if err := h.Caller.Require(api.RoleDesigner, "retract definitions"); err != nil {
		return api.Version{}, err
	}
	var retracted *definition.Version
	done, err := h.execute(ctx, id, func(state *definition.State, _ time.Time) ([]events.Fact, error) {
		retracted = state.Published()
		if versionID != "" {
			named, err := state.Identified(versionID)
			if err != nil {
				return nil, err
			}
			if named != retracted {
				return nil, api.NotPublished.Errorf("cannot retract version %d of %q: it is not the published one",
					named.Number, id)
			}
		}
		return factsOf(state, definition.Retract{})
	})
	if err != nil {
		return api.Version{}, err
	}
	return h.Checker.Present(ctx, done.State, retracted)
}
