package operations

import (
	"cmp"
	"context"

	"github.com/flowledger/flowledger/aggregates/parked"
	"github.com/flowledger/flowledger/events"
)

// Park sets a subscriber's work aside for an admin. Parking it again changes nothing.
func (h Handler) Park(ctx context.Context, work events.Work, reason string) error {
	if h.concernsErased(ctx, work) {
		return nil // Its error may quote what has gone.
	}
	park := func(state *parked.State) ([]events.Fact, error) { return state.Park(work, reason), nil }
	done, err := h.Store.Parked.Record(ctx, h.Caller, parked.IDOf(work), park)
	if len(done.Facts) > 0 {
		shown := done.State.Present()
		h.Store.Logger.Error("work is parked until an admin retries it", "tenant", h.Caller.Tenant, "id", shown.ID,
			"subscriber", shown.Subscriber, "concerns", cmp.Or(shown.InstanceID, shown.DefinitionID, shown.Stream),
			"error", reason)
	}
	return err
}

// concernsErased is false of an instance that cannot be read, since that is often why its work is parked.
func (h Handler) concernsErased(ctx context.Context, work events.Work) bool {
	state, err := h.Store.Instances.State(ctx, h.Caller, (&parked.State{Work: work}).Present().InstanceID)
	return err == nil && state.Erased
}
