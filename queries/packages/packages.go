// Package packages answers questions about packages.
package packages

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/packages"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/core/access"
	"github.com/flowledger/flowledger/internal/core/repository"
	"github.com/flowledger/flowledger/projections/readmodels"
	"github.com/flowledger/flowledger/queries/validation"
)

// Handler answers one caller.
type Handler struct {
	Caller *access.Caller
	Store  *repository.Store
	Views  *readmodels.ReadModels
}

// Package reads one package.
func (h Handler) Package(ctx context.Context, id string) (api.Package, error) {
	state, err := h.read(ctx, id)
	if err != nil {
		return api.Package{}, err
	}
	return validation.PresentPackage(ctx, h.Store, h.Caller, state)
}

func (h Handler) read(ctx context.Context, id string) (*packages.State, error) {
	if err := h.Caller.Require(api.RoleDesigner, "read packages"); err != nil && !h.Caller.Auditor {
		return nil, err
	}
	state, err := h.Store.Packages.State(ctx, h.Caller, id)
	if err != nil {
		return nil, err
	}
	if state.Saved == nil {
		return nil, packages.NotFound(id)
	}
	return state, nil
}

// Packages lists the packages.
func (h Handler) Packages(ctx context.Context, part api.Paging) (api.Page[api.Package], error) {
	if err := h.Caller.Require(api.RoleDesigner, "read packages"); err != nil && !h.Caller.Auditor {
		return api.Page[api.Package]{}, err
	}
	return h.Views.For(h.Caller).Catalog().Packages(ctx, part)
}
