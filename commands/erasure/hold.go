package erasure

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/hold"
	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// PlaceHold puts a legal hold on an instance, which may be running, a child, or deleted.
func (h Handler) PlaceHold(ctx context.Context, id string, place api.PlaceHold) (placed api.Hold, err error) {
	if err := h.admit("place legal holds", place.Reason); err != nil {
		return placed, err
	}
	err = h.exclusively(ctx, func(held context.Context) error {
		rootID, err := h.rootOf(held, id)
		if err != nil {
			return err
		}
		rule := func(state *hold.State) ([]events.Fact, error) { return state.Place(rootID, place.Reason), nil }
		done, err := h.Store.Holds.Record(held, h.Caller, id, rule)
		if err == nil {
			placed = done.State.Present()
		}
		return err
	})
	return placed, err
}

// LiftHold takes a legal hold off. Without one it does nothing.
func (h Handler) LiftHold(ctx context.Context, id string) error {
	if err := h.Caller.Require(api.RoleAdmin, "lift legal holds"); err != nil {
		return err
	}
	if _, err := h.rootOf(ctx, id); err != nil {
		return err
	}
	_, err := h.Store.Holds.Record(ctx, h.Caller, id, (*hold.State).Lift)
	return err
}

// rootOf refuses an instance that never was, and one that an erasure has reached or is about to.
func (h Handler) rootOf(ctx context.Context, id string) (string, error) {
	state, err := h.Store.Instances.State(ctx, h.Caller, id)
	if err == nil && state.Parent != nil {
		state, err = h.Store.Instances.State(ctx, h.Caller, state.Parent.RootID)
	}
	if err != nil {
		return "", err
	}
	if state.Phase == "" || state.Erased {
		return "", instance.NotFound(id)
	}
	return state.ID, nil
}
