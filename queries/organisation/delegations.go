// Package organisation answers questions about delegations, calendars and decision tables.
package organisation

import (
	"cmp"
	"context"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/core/access"
	"github.com/flowledger/flowledger/internal/core/repository"
	"github.com/flowledger/flowledger/projections/readmodels"
)

// Handler answers one caller.
type Handler struct {
	Caller *access.Caller
	Store  *repository.Store
	Views  *readmodels.ReadModels
}

// Delegations lists those that have not run out. Only admins and auditors see other people's.
func (h Handler) Delegations(ctx context.Context, query api.DelegationQuery) (api.Page[api.Delegation], error) {
	if err := h.Caller.Require(api.RoleUser, "list delegations"); err != nil {
		return api.Page[api.Delegation]{}, err
	}
	person := h.Caller.ID
	if h.Caller.ReadsAll() {
		person = cmp.Or(query.User, query.To)
	}
	return h.Views.For(h.Caller).Organisation().Delegations(ctx, person, query, h.Store.Now())
}
