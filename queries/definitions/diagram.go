package definitions

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
)

// Diagram draws a version, with its problems marked if it is a draft.
func (h Handler) Diagram(ctx context.Context, id string, which api.Selector) ([]byte, error) {
	shown, err := h.Definition(ctx, id, which)
	if err != nil {
		return nil, err
	}
	if !shown.IsDraft {
		shown.Problems = nil
	}
	return h.Draw(shown.Model, instance.Path{}, shown.Problems), nil
}
