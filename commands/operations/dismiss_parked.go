package operations

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/parked"
	"github.com/flowledger/flowledger/api"
)

// DismissParked gives a piece of parked work up.
func (h Handler) DismissParked(ctx context.Context, id string) error {
	if err := h.Caller.Require(api.RoleAdmin, "dismiss parked work"); err != nil {
		return err
	}
	_, err := h.Store.Parked.Record(ctx, h.Caller, id, (*parked.State).Dismiss)
	return err
}
