package instances

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// TryModel is PreviewStart for a model that has not been saved, by one who may edit its definition.
func (h Handler) TryModel(ctx context.Context, m *model.Model, start api.PreviewStart) (instance.Trial, error) {
	if err := h.Checker.RequireEditor(ctx, start.DefinitionID, "try a definition out"); err != nil {
		return instance.Trial{}, err
	}
	if err := h.requireRightToPreview(start); err != nil {
		return instance.Trial{}, err
	}
	if err := h.Checker.Check(ctx, m, events.Notes{}); err != nil {
		return instance.Trial{}, err
	}
	pinned, err := h.Checker.PinCalls(ctx, m)
	if err != nil {
		return instance.Trial{}, err
	}
	return h.tryStart(ctx, graph.Compile(pinned), start)
}
