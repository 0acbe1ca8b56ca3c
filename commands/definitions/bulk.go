package definitions

import (
	"cmp"
	"context"

	"github.com/flowledger/flowledger/aggregates/definition"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/commands/bulk"
)

// target is a definition, or one version of it.
type target struct{ definitionID, versionID string }

// BulkDefinitions applies one action to each id, in order.
func (h Handler) BulkDefinitions(
	ctx context.Context, action api.BulkAction, asked api.BulkDefinitions,
) ([]api.BulkResult, error) {
	if err := h.Caller.Require(api.RoleDesigner, "change definitions"); err != nil {
		return nil, err
	}
	count := len(asked.DefinitionIDs) + len(asked.VersionIDs)
	if err := bulk.Check(action, count, api.BulkDelete, api.BulkPublish, api.BulkRetract); err != nil {
		return nil, err
	}
	var targets []target
	for _, id := range asked.DefinitionIDs {
		targets = append(targets, target{definitionID: id})
	}
	for _, id := range asked.VersionIDs {
		targets = append(targets, target{definition.DefinitionOf(id), id})
	}
	try := func(t target) api.BulkResult {
		return bulk.Try(cmp.Or(t.versionID, t.definitionID), func() error { return h.actOn(ctx, t, action, asked.Force) })
	}
	results := make([]api.BulkResult, count)
	for i, t := range targets {
		results[i] = try(t)
	}
	// Callers and what they call may be named in any order.
	for progress := count > 1; progress; {
		progress = false
		for i, t := range targets {
			if code := results[i].Code; code == api.InUse || code == api.InvalidDefinition {
				results[i] = try(t)
				progress = progress || results[i].OK
			}
		}
	}
	return results, nil
}

func (h Handler) actOn(ctx context.Context, t target, action api.BulkAction, force bool) error {
	switch action {
	case api.BulkPublish:
		_, err := h.publish(ctx, t.definitionID, expectation{versionID: t.versionID})
		return err
	case api.BulkRetract:
		_, err := h.retract(ctx, t.definitionID, t.versionID)
		return err
	}
	deletion := api.DeleteDefinition{DefinitionID: t.definitionID, Force: force}
	if t.versionID != "" {
		state, err := h.Store.Definitions.State(ctx, h.Caller, t.definitionID)
		if err != nil {
			return err
		}
		version, err := state.Identified(t.versionID)
		if err != nil {
			return err
		}
		deletion.Version = version.Number
	}
	return h.DeleteDefinition(ctx, deletion)
}
