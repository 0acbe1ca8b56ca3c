package packages

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/packages"
	"github.com/flowledger/flowledger/api"
)

// DeletePackage deletes a package.
func (h Handler) DeletePackage(ctx context.Context, id string) error {
	if err := h.Caller.Require(api.RoleDesigner, "change packages"); err != nil {
		return err
	}
	_, err := h.Store.Packages.Record(ctx, h.Caller, id, (*packages.State).Delete)
	return err
}
