package commands

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/flowledger/flowledger/aggregates/definition"
	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// StartChild starts the child of a call that still waits. The child's id is fixed, so it starts once.
func (s *Session) StartChild(ctx context.Context, parentID string, call *events.ChildCalled) error {
	parent, err := s.engine.instances.read(ctx, s, parentID)
	if err != nil || parent.state.Waiting(call.Visit, call.ChildID) == nil {
		return err
	}
	_, err = s.engine.instances.execute(ctx, s, change[*instance.State]{id: call.ChildID,
		decide: func(state *instance.State, now time.Time) ([]events.Fact, *instance.State, error) {
			if state.Phase != "" {
				return nil, nil, nil
			}
			version, err := s.callee(ctx, call)
			if err != nil {
				return nil, nil, err
			}
			return s.decideCreate(ctx, state, version, instance.Create{Origin: parent.state.ChildOrigin(call)}, now)
		}})
	switch {
	case IsRefusal(err):
		return s.tell(ctx, parentID,
			instance.FailCall{Visit: call.Visit, ChildID: call.ChildID, Message: "the call cannot start: " + err.Error()})
	case err == nil && call.Detached:
		return s.tell(ctx, parentID, instance.ConfirmDelivery{Visit: call.Visit})
	}
	return err
}

// callee is the version that a call runs. A pinned one keeps running after it is retracted.
func (s *Session) callee(ctx context.Context, call *events.ChildCalled) (*definition.Version, error) {
	found, err := s.engine.definitions.read(ctx, s, call.DefinitionID)
	if err != nil {
		return nil, err
	} else if call.Version == 0 {
		return found.state.Startable(nil)
	}
	switch version := found.state.Numbered(call.Version); {
	case version == nil || version.Draft:
		return nil, api.NotFound.Errorf("version %d of %q is gone", call.Version, call.DefinitionID)
	case found.state.Suspended:
		return nil, api.Suspended.Errorf("%q is suspended; activate it, then retry", call.DefinitionID)
	default:
		return version, nil
	}
}

// family reads a child and its parent. Both are nil if the child was never started.
func (s *Session) family(ctx context.Context, childID string) (child, parent *instance.State, err error) {
	found, err := s.engine.instances.read(ctx, s, childID)
	if err != nil || found.state.Parent == nil {
		return nil, nil, err
	}
	above, err := s.engine.instances.read(ctx, s, found.state.Parent.InstanceID)
	if err != nil {
		return nil, nil, err
	}
	return found.state, above.state, nil
}

// ReportChild tells a parent that still waits how its child has ended.
func (s *Session) ReportChild(ctx context.Context, parentID, childID string) error {
	child, err := s.engine.instances.read(ctx, s, childID)
	if err != nil {
		return err
	}
	return s.tell(ctx, parentID, instance.HearChild{Child: child.state})
}

// EndOrphan deletes a child whose parent is deleted, and cancels one that its parent no longer waits for.
func (s *Session) EndOrphan(ctx context.Context, childID string) error {
	child, parent, err := s.family(ctx, childID)
	switch {
	case child == nil:
		return err
	case parent.Deleted:
		return s.tell(ctx, childID, instance.Delete{})
	case child.Ended() || child.Parent.Detached || parent.Waiting(child.Parent.Visit, childID) != nil:
		return nil
	}
	return except(s.tell(ctx, childID, instance.Cancel{Comment: "the call that started it is over"}), api.WrongState)
}

// OfferUp offers an error or escalation that an instance did not catch to its callers, nearest first.
func (s *Session) OfferUp(ctx context.Context, id string, visit events.VisitID) error {
	found, err := s.engine.instances.read(ctx, s, id)
	if err != nil || found.state.Visit(visit) == nil {
		return err
	}
	thrower := found.state
	var offer instance.CatchFromChild
	if raised, waits := thrower.Visit(visit).Delivery.(*events.EscalationRaised); waits {
		offer = instance.CatchFromChild{Code: raised.Code, Escalation: true}
	} else if i := slices.IndexFunc(thrower.Incidents, func(i *events.IncidentRaised) bool { return i.Visit == visit && i.Thrown != "" }); i >= 0 {
		offer.Code = thrower.Incidents[i].Thrown
	} else {
		return nil
	}
	// A catcher that does not interrupt remembers the escalation by this key.
	key := idempotency{key: "throw " + instance.PartID(id, visit)}
	for child := thrower; child.Parent != nil && !child.Parent.Detached; {
		offer.Visit, offer.ChildID = child.Parent.Visit, child.ID
		done, err := s.run(ctx, child.Parent.InstanceID, offer, key)
		if errors.Is(err, api.NotFound) || err == nil && done.state.Waiting(offer.Visit, child.ID) == nil {
			return nil // The thrower is about to be cancelled.
		} else if err != nil {
			return err
		} else if len(done.facts) > 0 || done.repeated {
			break
		}
		child = done.state
	}
	return s.tell(ctx, id, instance.ConfirmDelivery{Visit: visit})
}
