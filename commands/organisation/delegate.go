package organisation

import (
	"cmp"
	"context"

	"github.com/flowledger/flowledger/aggregates/delegations"
	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// Delegate lets someone act for the caller, or for whom an admin names.
func (h Handler) Delegate(ctx context.Context, asked api.NewDelegation) (api.Delegation, error) {
	if err := h.Caller.Require(api.RoleUser, "name a delegate"); err != nil {
		return api.Delegation{}, err
	}
	if asked.User == "" && h.Caller.Root {
		return api.Delegation{}, api.InvalidRequest.Errorf(`the root token is no person; say who is away in "user"`)
	}
	asked.User = cmp.Or(asked.User, h.Caller.ID)
	if asked.User != h.Caller.ID {
		if err := h.Caller.Require(api.RoleAdmin, "name someone else's delegate"); err != nil {
			return api.Delegation{}, err
		}
		if err := h.checkCanWork(ctx, "user", asked.User); err != nil {
			return api.Delegation{}, err
		}
	}
	if err := h.checkCanWork(ctx, "to", asked.To); err != nil {
		return api.Delegation{}, err
	}
	var made *events.DelegationMade
	_, err := h.Store.Delegations.Record(ctx, h.Caller, asked.To,
		func(received *delegations.State) (facts []events.Fact, err error) {
			made, facts, err = received.Make(asked, h.Store.Now())
			return facts, err
		})
	if err != nil {
		return api.Delegation{}, err
	}
	return delegations.Present(asked.To, made), nil
}

// DeleteDelegation ends a delegation now.
func (h Handler) DeleteDelegation(ctx context.Context, id string) error {
	if err := h.Caller.Require(api.RoleUser, "end a delegation"); err != nil {
		return err
	}
	to, number, wellFormed := instance.SplitPartID[int](id)
	if !wellFormed {
		return delegations.NotFound(id)
	}
	_, err := h.Store.Delegations.Record(ctx, h.Caller, to, func(received *delegations.State) ([]events.Fact, error) {
		return received.End(number, h.Caller.Caller)
	})
	return err
}
