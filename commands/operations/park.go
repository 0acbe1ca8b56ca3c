package operations

import (
	"cmp"
	"context"

	"github.com/flowledger/flowledger/aggregates/parked"
	"github.com/flowledger/flowledger/events"
)

// Park sets a subscriber's work aside for an admin. Parking it again changes nothing.
func (h Handler) Park(ctx context.Context, work events.Work, reason string) error {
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
