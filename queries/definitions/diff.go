package definitions

import (
	"context"
	"slices"

	"github.com/flowledger/flowledger/aggregates/definition"
	"github.com/flowledger/flowledger/api"
)

// Diff compares two versions.
func (h Handler) Diff(ctx context.Context, id string, from, to api.Selector) (api.Diff, error) {
	state, newer, err := h.selectVersion(ctx, id, to)
	if err != nil {
		return api.Diff{}, err
	}
	older := state.Versions[max(0, slices.Index(state.Versions, newer)-1)]
	if from != "" {
		older, err = state.Select(from)
		if err != nil {
			return api.Diff{}, err
		}
	}
	before, err := h.Checker.ModelOf(ctx, older)
	if err != nil {
		return api.Diff{}, err
	}
	after, err := h.Checker.ModelOf(ctx, newer)
	if err != nil {
		return api.Diff{}, err
	}
	return api.Diff{From: older.Number, To: newer.Number, Changes: definition.Diff(before, after)}, nil
}
