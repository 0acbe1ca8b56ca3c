package definitions

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/definition"
	"github.com/flowledger/flowledger/api"
)

// Definition reads one version of a definition.
func (h Handler) Definition(ctx context.Context, id string, which api.Selector) (api.Version, error) {
	state, version, err := h.selectVersion(ctx, id, which)
	if err != nil {
		return api.Version{}, err
	}
	return h.Checker.Present(ctx, state, version)
}

// Version reads a version by its own id.
func (h Handler) Version(ctx context.Context, versionID string) (api.Version, error) {
	state, err := h.read(ctx, definition.DefinitionOf(versionID))
	if err != nil {
		return api.Version{}, err
	}
	version, err := state.Identified(versionID)
	if err != nil {
		return api.Version{}, err
	}
	return h.Checker.Present(ctx, state, version)
}
