package validation

import (
	"context"
	"slices"

	"github.com/flowledger/flowledger/aggregates/definition"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

// Present gives a version with its problems, and a model of the caller's own. The problems include its
// references as they are now.
func (c Checker) Present(ctx context.Context, of *definition.State, version *definition.Version) (api.Version, error) {
	stored, err := c.Store.Model(ctx, c.Caller.Tenant, version.Model)
	if err != nil {
		return api.Version{}, err
	}
	notes, err := c.NotesOf(ctx, version)
	if err != nil {
		return api.Version{}, err
	}
	shown := of.Present(version)
	shown.Model, err = stored.Copy()
	if err != nil {
		return api.Version{}, err
	}
	if version.Draft {
		problems, err := c.Problems(ctx, stored.Graph.Model, notes)
		shown.Problems = append([]model.Problem{}, problems...)
		return shown, err
	}
	pins, err := c.checkCalls(ctx, stored.Graph.Model, pinProblems)
	if err != nil {
		return api.Version{}, err
	}
	gone, err := c.goneProblems(ctx, stored.Graph.Model)
	if err != nil {
		return api.Version{}, err
	}
	found := WithLines(slices.Concat(stored.Problems(), pins, gone), notes.Places)
	shown.Problems = append([]model.Problem{}, slices.Concat(notes.Problems, found)...)
	return shown, nil
}
