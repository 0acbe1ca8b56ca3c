// Package definitions answers questions about definitions and their versions.
package definitions

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/definition"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/core/access"
	"github.com/flowledger/flowledger/internal/core/repository"
	"github.com/flowledger/flowledger/model"
	"github.com/flowledger/flowledger/projections/readmodels"
	"github.com/flowledger/flowledger/queries/environment"
	"github.com/flowledger/flowledger/queries/validation"
	"github.com/flowledger/flowledger/queries/visibility"
)

// Handler answers one caller.
type Handler struct {
	Caller      *access.Caller
	Store       *repository.Store
	Views       *readmodels.ReadModels
	Checker     validation.Checker
	Environment environment.Source
	Draw        visibility.Draw
	WriteBPMN   func(*model.Model) (api.BPMN, error)
}

func (h Handler) requireReader() error { return h.Caller.Require(api.RoleUser, "read definitions") }

func (h Handler) read(ctx context.Context, id string) (*definition.State, error) {
	if err := h.requireReader(); err != nil {
		return nil, err
	}
	return h.Store.Definitions.State(ctx, h.Caller, id)
}

func (h Handler) selectVersion(
	ctx context.Context, id string, which api.Selector,
) (*definition.State, *definition.Version, error) {
	state, err := h.read(ctx, id)
	if err != nil {
		return nil, nil, err
	}
	version, err := state.Select(which)
	return state, version, err
}
