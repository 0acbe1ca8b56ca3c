package connections

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/connection"
	"github.com/flowledger/flowledger/api"
)

// DeleteConnection removes a connection.
func (h Handler) DeleteConnection(ctx context.Context, id string) error {
	if err := h.Caller.Require(api.RoleAdmin, "change connections"); err != nil {
		return err
	}
	_, err := h.Store.Connections.Record(ctx, h.Caller, id, (*connection.State).Delete)
	return err
}
