package definitions

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/definition"
	"github.com/flowledger/flowledger/api"
)

// DefinitionAccess reads who edits and who views a definition.
func (h Handler) DefinitionAccess(ctx context.Context, id string) (api.Access, error) {
	if err := h.Caller.Require(api.RoleAuditor, "read who edits and views a definition"); err != nil {
		return api.Access{}, err
	}
	state, err := h.Store.Definitions.State(ctx, h.Caller, id)
	if err != nil {
		return api.Access{}, err
	}
	if state.Latest() == nil {
		return api.Access{}, definition.NotFound(id)
	}
	return state.PresentAccess(), nil
}

// DefinitionRights says whether the caller may edit a definition, and whether they may read all its instances.
func (h Handler) DefinitionRights(ctx context.Context, id string) (edits, views bool, err error) {
	state, err := h.Store.Definitions.Recall(ctx, h.Caller, id)
	if err != nil {
		return false, false, err
	}
	edits = h.Checker.RequireEditor(ctx, id, "") == nil
	return edits, h.Caller.ReadsAll() || h.Caller.IsNamed(state.Access.Viewers), nil
}
