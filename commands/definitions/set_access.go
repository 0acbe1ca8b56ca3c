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
	return h.ReplaceDefinitionAccess(ctx, id, access, "")
}

// ReplaceDefinitionAccess is SetDefinitionAccess, refused as Stale unless it still has the ETag, if one is given.
func (h Handler) ReplaceDefinitionAccess(
	ctx context.Context, id string, access api.Access, etag string,
) (api.Access, error) {
	if err := h.Caller.Require(api.RoleAdmin, "say who edits and views a definition"); err != nil {
		return api.Access{}, err
	}
	done, err := h.execute(ctx, id, func(state *definition.State, _ time.Time) ([]events.Fact, error) {
		return state.ReplaceAccess(access, etag)
	})
	if err != nil {
		return api.Access{}, err
	}
	return done.State.PresentAccess(), nil
}
