// Package erasure reads legal holds and retentions, and all that is held about a person.
package erasure

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/retention"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/core/access"
	"github.com/flowledger/flowledger/internal/core/repository"
	"github.com/flowledger/flowledger/projections/readmodels"
	"github.com/flowledger/flowledger/queries/instances"
	"github.com/flowledger/flowledger/queries/visibility"
)

// Handler answers one caller.
type Handler struct {
	Caller   *access.Caller
	Store    *repository.Store
	Views    *readmodels.ReadModels
	Gate     visibility.Gate
	Requests instances.Handler
}

// Holds lists the legal holds that stand.
func (h Handler) Holds(ctx context.Context, part api.Paging) (api.Page[api.Hold], error) {
	if err := h.Caller.Require(api.RoleAuditor, "list legal holds"); err != nil {
		return api.Page[api.Hold]{}, err
	}
	return h.Views.For(h.Caller).Keeping().Holds(ctx, part)
}

// HoldOn gives the legal hold on an instance itself, or nil.
func (h Handler) HoldOn(ctx context.Context, instanceID string) (*api.Hold, error) {
	if err := h.Caller.Require(api.RoleAuditor, "list legal holds"); err != nil {
		return nil, err
	}
	held, err := h.Store.Holds.State(ctx, h.Caller, instanceID)
	if err != nil || held.Placed == nil {
		return nil, err
	}
	return new(held.Present()), nil
}

// Retention says how long a definition's ended instances are kept.
func (h Handler) Retention(ctx context.Context, id string) (api.Retention, error) {
	if err := h.Caller.Require(api.RoleAuditor, "read how long instances are kept"); err != nil {
		return api.Retention{}, err
	}
	if err := RequireDefinition(ctx, h.Store, h.Caller, id); err != nil {
		return api.Retention{}, err
	}
	kept, err := h.Store.Retentions.State(ctx, h.Caller, id)
	if err != nil {
		return api.Retention{}, err
	}
	return api.Retention{After: kept.After}, nil
}

// RequireDefinition lets a deleted one through, since the data of its instances is still there.
func RequireDefinition(ctx context.Context, store *repository.Store, caller *access.Caller, id string) error {
	found, err := store.Definitions.Read(ctx, caller, id)
	if err == nil && found.Revision() < 0 {
		return api.NotFound.Errorf("there is no definition %q", id)
	}
	return err
}

// Retentions gives those of the definitions whose instances are not kept for good.
func (h Handler) Retentions(ctx context.Context) (own []retention.State, err error) {
	if err := h.Caller.Require(api.RoleAuditor, "read how long instances are kept"); err != nil {
		return nil, err
	}
	all, err := h.Views.For(h.Caller).Keeping().Retentions(ctx)
	for _, kept := range all {
		if kept.Tenant == h.Caller.Tenant {
			own = append(own, kept.State)
		}
	}
	return own, err
}
