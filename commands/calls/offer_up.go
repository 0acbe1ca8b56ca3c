package calls

import (
	"context"
	"errors"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/repository"
)

// OfferUp offers an error or escalation that an instance did not catch to its callers, nearest first.
func (h Handler) OfferUp(ctx context.Context, id string, visit events.VisitID) error {
	thrower, err := h.read(ctx, id)
	if err != nil {
		return err
	}
	offer, open := thrownAt(thrower, visit)
	if !open {
		return nil
	}
	if offer.Escalation {
		// The thrower goes on afterwards, and so may come round again without ever waiting.
		if err := h.Budget.Spend(ctx, h.Store, h.Caller, thrower); err != nil {
			return err
		}
	}
	// A catcher that does not interrupt remembers the escalation by this key.
	key := repository.Idempotency{Key: "throw " + instance.PartID(id, visit)}
	for child := thrower; child.Parent != nil && !child.Parent.Detached; {
		offer.Visit, offer.ChildID = child.Parent.Visit, child.ID
		result, err := h.Executor.ExecuteWithKey(ctx, child.Parent.InstanceID, offer, key)
		if errors.Is(err, api.NotFound) || err == nil && result.State.Waiting(offer.Visit, child.ID) == nil {
			return nil // The thrower is about to be cancelled.
		}
		if err != nil {
			return err
		}
		if result.TookEffect() {
			break
		}
		child = result.State
	}
	return h.Executor.ExecuteIfExists(ctx, id, instance.ConfirmDelivery{Visit: visit})
}

// thrownAt gives what a visit has thrown, if nobody has caught it yet.
func thrownAt(thrower *instance.State, visit events.VisitID) (offer instance.CatchFromChild, open bool) {
	if thrower.Visit(visit) == nil {
		return offer, false
	}
	if raised, waits := thrower.Visit(visit).Delivery.(*events.EscalationRaised); waits {
		return instance.CatchFromChild{Code: raised.Code, Escalation: true}, true
	}
	for _, incident := range thrower.Incidents {
		if incident.Visit == visit && incident.Thrown != "" {
			return instance.CatchFromChild{Code: incident.Thrown}, true
		}
	}
	return offer, false
}
