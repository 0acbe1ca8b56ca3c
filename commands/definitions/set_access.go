package definitions

import (
	"context"
	"time"

	"github.com/flowledger/flowledger/aggregates/definition"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// SetDefinitionAccess replaces who edits and who views a definition.
func (h Handler) SetDefinitionAccess(ctx context.Context, id string, access api.Access) (api.Access, error) {
	if err := h.Caller.Require(api.RoleAdmin, "say who edits and views a definition"); err != nil {
		return api.Access{}, err
	}
	done, err := h.execute(ctx, id, func(state *definition.State, _ time.Time) ([]events.Fact, error) {
		return state.SetAccess(access)
	})
	if err != nil {
		return api.Access{}, err
	}
	return done.State.PresentAccess(), nil
}
