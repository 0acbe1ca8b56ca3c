package definitions

import (
	"context"
	"time"

	"github.com/flowledger/flowledger/aggregates/definition"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// Revert adds a copy of a version as the latest.
func (h Handler) Revert(ctx context.Context, id string, version int) (api.Version, error) {
	if err := h.Checker.RequireEditor(ctx, id, "change definitions"); err != nil {
		return api.Version{}, err
	}
	if version == 0 {
		return api.Version{}, api.InvalidRequest.Errorf("give the number of the version to revert to")
	}
	done, err := h.execute(ctx, id, func(state *definition.State, now time.Time) ([]events.Fact, error) {
		return factsOf(state, definition.Revert{Number: version, ID: newVersionID(id), At: now})
	})
	if err != nil {
		return api.Version{}, err
	}
	return h.Checker.Present(ctx, done.State, done.State.Latest())
}
