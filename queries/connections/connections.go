// Package connections reads connections and their recent calls, for admins.
package connections

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/connection"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/core/access"
	"github.com/flowledger/flowledger/internal/core/paging"
	"github.com/flowledger/flowledger/internal/core/repository"
	"github.com/flowledger/flowledger/projections/readmodels"
)

// Handler answers one caller.
type Handler struct {
	Caller *access.Caller
	Store  *repository.Store
	Views  *readmodels.ReadModels
}

// Connection reads one connection.
func (h Handler) Connection(ctx context.Context, id string) (api.Connection, error) {
	if err := h.Caller.Require(api.RoleAdmin, "read connections"); err != nil {
		return api.Connection{}, err
	}
	found, err := h.Store.Connections.State(ctx, h.Caller, id)
	if err != nil {
		return api.Connection{}, err
	}
	if found.Saved == nil {
		return api.Connection{}, connection.NotFound(id)
	}
	return found.Present(), nil
}

// Connections lists the connections.
func (h Handler) Connections(ctx context.Context, part api.Paging) (api.Page[api.Connection], error) {
	if err := h.Caller.Require(api.RoleAdmin, "read connections"); err != nil {
		return api.Page[api.Connection]{}, err
	}
	return h.Views.For(h.Caller).Connections().All(ctx, part)
}

// ConnectionCalls lists a connection's recent calls.
func (h Handler) ConnectionCalls(
	ctx context.Context,
	id string,
	part api.Paging,
) (api.Page[api.ConnectionCall], error) {
	if _, err := h.Connection(ctx, id); err != nil {
		return api.Page[api.ConnectionCall]{}, err
	}
	calls, err := h.Views.For(h.Caller).Connections().Calls(ctx, id)
	if err != nil {
		return api.Page[api.ConnectionCall]{}, err
	}
	return paging.Slice(calls, part)
}
