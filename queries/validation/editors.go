package validation

import (
	"context"

	"github.com/flowledger/flowledger/api"
)

// RequireEditor lets through designers, and the editors of one definition.
func (c Checker) RequireEditor(ctx context.Context, definitionID, action string) error {
	refusal := c.Caller.Require(api.RoleDesigner, action)
	if refusal == nil || c.Caller.Refusal != nil {
		return refusal
	}
	state, err := c.Store.Definitions.State(ctx, c.Caller, definitionID)
	if err != nil || c.Caller.IsNamed(state.Access.Editors) {
		return err
	}
	return refusal
}

// ReadOwnDrafts is ReadDrafts for a caller who must be able to edit every definition in the file.
func (c Checker) ReadOwnDrafts(ctx context.Context, file api.File, definitionID, action string) ([]Draft, error) {
	refusal := c.RequireEditor(ctx, definitionID, action)
	if refusal != nil && definitionID != "" {
		return nil, refusal
	}
	// Without an id, only the file can say whose it is.
	drafts, err := c.ReadDrafts(file, definitionID)
	if err != nil && refusal != nil {
		return nil, refusal
	}
	if err != nil {
		return nil, err
	}
	for _, draft := range drafts {
		if err := c.RequireEditor(ctx, draft.Model.ID, action); err != nil {
			return nil, err
		}
	}
	return drafts, nil
}
