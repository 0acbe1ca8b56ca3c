// Package packages holds the use cases of packages.
package packages

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/packages"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/access"
	"github.com/flowledger/flowledger/internal/core/input"
	"github.com/flowledger/flowledger/internal/core/repository"
	"github.com/flowledger/flowledger/queries/validation"
)

// Handler acts as one caller.
type Handler struct {
	Caller *access.Caller
	Store  *repository.Store
}

// maxBytes bounds a package, all of which goes into the first event of each run.
const maxBytes = values.MaxBytes

// PutPackage creates or replaces a package.
func (h Handler) PutPackage(ctx context.Context, pkg api.Package) (api.Package, error) {
	if err := h.Caller.Require(api.RoleDesigner, "change packages"); err != nil {
		return api.Package{}, err
	}
	if err := input.CheckName("the name", pkg.Name); err != nil {
		return api.Package{}, err
	}
	data, err := values.Normalize(pkg.Data)
	if err != nil {
		return api.Package{}, err
	}
	saved, size := packages.AsStored(&events.PackageSaved{
		Name: pkg.Name, Start: pkg.Start, Data: data, Participants: pkg.Participants,
	})
	if size > maxBytes {
		return api.Package{}, api.TooLarge.Errorf("the package takes %d KiB, and may take %d KiB", size>>10, maxBytes>>10)
	}
	save := func(state *packages.State) ([]events.Fact, error) { return state.Save(saved, pkg.IfMatch) }
	done, err := h.Store.Packages.Record(ctx, h.Caller, pkg.ID, save)
	if err != nil {
		return api.Package{}, err
	}
	return validation.PresentPackage(ctx, h.Store, h.Caller, done.State)
}
