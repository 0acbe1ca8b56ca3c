package commands

import (
	"context"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/flowledger/flowledger/aggregates/definition"
	"github.com/flowledger/flowledger/api"
)

const maxBulk = 1000

func checkBulk(action api.BulkAction, count int, actions ...api.BulkAction) error {
	switch {
	case !slices.Contains(actions, action):
		return api.InvalidRequest.Errorf("there is no bulk action %.40q here; there are %v", action, actions)
	case count > maxBulk:
		return api.TooLarge.Errorf("one bulk command takes %d ids, not %d", maxBulk, count)
	}
	return nil
}

func bulkResult(id string, err error) api.BulkResult {
	result := api.BulkResult{ID: id, OK: err == nil, Code: api.CodeOf(err)}
	if refusal, ok := errors.AsType[*api.Error](err); ok {
		result.Detail = refusal.Detail
	}
	return result
}

// BulkDefinitions applies one action to each id, in order.
func (s *Session) BulkDefinitions(
	ctx context.Context, action api.BulkAction, targets api.BulkDefinitions,
) ([]api.BulkResult, error) {
	if err := s.require(api.RoleDesigner, "change definitions"); err != nil {
		return nil, err
	}
	if err := checkBulk(action, len(targets.DefinitionIDs)+len(targets.VersionIDs), api.BulkDelete, api.BulkPublish,
		api.BulkRetract); err != nil {
		return nil, err
	}
	results := []api.BulkResult{}
	for _, id := range targets.DefinitionIDs {
		results = append(results, bulkResult(id, s.actOnDefinition(ctx, action, id, "", targets.Force)))
	}
	for _, id := range targets.VersionIDs {
		results = append(results,
			bulkResult(id, s.actOnDefinition(ctx, action, definition.DefinitionOf(id), id, targets.Force)))
	}
	// Callers and what they call may be named in any order.
	for progress := len(results) > 1; progress; {
		progress = false
		for i, result := range results {
			if result.Code != api.InUse && result.Code != api.InvalidDefinition {
				continue
			}
			id, versionID := result.ID, ""
			if i >= len(targets.DefinitionIDs) {
				id, versionID = definition.DefinitionOf(id), id
			}
			results[i] = bulkResult(result.ID, s.actOnDefinition(ctx, action, id, versionID, false))
			progress = progress || results[i].OK
		}
	}
	return results, nil
}

func (s *Session) actOnDefinition(
	ctx context.Context, action api.BulkAction, id, versionID string, force bool,
) (err error) {
	switch action {
	case api.BulkPublish:
		_, err = s.publishNamed(ctx, id, versionID)
	case api.BulkRetract:
		_, err = s.retract(ctx, id, versionID)
	default:
		target := api.DeleteDefinition{DefinitionID: id, Force: force}
		if versionID != "" {
			_, version, err := s.findVersion(ctx, versionID)
			if err != nil {
				return err
			}
			target.Version = version.Number
		}
		err = s.DeleteDefinition(ctx, target)
	}
	return err
}

// BulkInstances cancels or deletes each instance apart.
func (s *Session) BulkInstances(ctx context.Context, action api.BulkAction, ids []string) ([]api.BulkResult, error) {
	role := api.RoleAdmin
	if action == api.BulkCancel {
		role = api.RoleUser
	}
	if err := s.require(role, "delete instances"); err != nil {
		return nil, err
	}
	if err := checkBulk(action, len(ids), api.BulkDelete, api.BulkCancel); err != nil {
		return nil, err
	}
	results := make([]api.BulkResult, len(ids))
	var group errgroup.Group
	group.SetLimit(atOnce)
	for i, id := range ids {
		group.Go(func() (err error) {
			if action == api.BulkCancel {
				_, err = s.CancelInstance(ctx, id, "")
			} else {
				err = s.DeleteInstance(ctx, id)
			}
			results[i] = bulkResult(id, err)
			return nil
		})
	}
	return results, group.Wait()
}
