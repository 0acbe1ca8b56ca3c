package calls

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/instance"
)

// ReportChild tells a parent that still waits how its child has ended.
func (h Handler) ReportChild(ctx context.Context, parentID, childID string) error {
	child, err := h.read(ctx, childID)
	if err != nil {
		return err
	}
	g, err := h.Store.Graph(ctx, h.Caller.Tenant, child.Model)
	if err != nil {
		return err
	}
	err = h.Executor.ExecuteIfExists(ctx, parentID, instance.HearChild{Child: child, Graph: g})
	switch {
	case err != nil:
		return err
	case child.Deleted:
		return h.UndoChild(ctx, parentID, childID)
	case child.HasUndo():
		return h.undoIfAbandoned(ctx, child)
	}
	return nil
}
