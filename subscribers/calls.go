package subscribers

import (
	"context"

	"github.com/flowledger/flowledger/events"
)

// calls starts children, carries their news up and their parents' down, and relays sent messages.
func calls(fact events.Fact) effect {
	switch f := fact.(type) {
	case *events.ChildCalled:
		return func(ctx context.Context, c cause) error {
			return c.areas.Calls(c.system).StartChild(ctx, c.aggregateID, f)
		}
	case *events.InstanceStarted:
		// Its call may have been cancelled, or its parent suspended, while it was being started.
		if f.Origin != nil && f.Parent != nil {
			return followParent
		}
	case *events.NodesCancelled:
		if len(f.Children) > 0 {
			return func(ctx context.Context, c cause) error {
				return c.areas.Calls(c.system).AllFollowParent(ctx, f.Children)
			}
		}
	case *events.UndoBegan:
		if f.ChildID != "" {
			return func(ctx context.Context, c cause) error {
				return c.areas.Calls(c.system).UndoChild(ctx, c.aggregateID, f.ChildID)
			}
		}
	case *events.UndoFinished:
		if f.ReportsTo != "" {
			return func(ctx context.Context, c cause) error {
				return c.areas.Calls(c.system).UndoChild(ctx, f.ReportsTo, c.aggregateID)
			}
		}
	case *events.ReminderAsked:
		if len(f.Children) > 0 {
			return func(ctx context.Context, c cause) error { return c.areas.Calls(c.system).PassReminder(ctx, f) }
		}
	case *events.InstanceSuspended, *events.InstanceResumed:
		return followSuspension
	case *events.InstanceCompleted:
		return reportToParent(f.Ending)
	case *events.InstanceRejected:
		return reportToParent(f.Ending)
	case *events.InstanceCancelled:
		return reportToParent(f.Ending)
	case *events.InstanceDeleted:
		return reportToParent(f.Ending)
	case *events.IncidentRaised:
		if f.Thrown != "" {
			return offerUp(f.Visit)
		}
	case *events.EscalationRaised:
		return offerUp(f.Visit)
	case *events.MessageSent:
		return relay(f)
	}
	return nil
}

func followParent(ctx context.Context, c cause) error {
	return c.areas.Calls(c.system).FollowParent(ctx, c.aggregateID)
}

func followSuspension(ctx context.Context, c cause) error {
	return c.areas.Calls(c.system).FollowSuspension(ctx, c.aggregateID)
}

func reportToParent(ending events.Ending) effect {
	if ending.ReportsTo == "" {
		return nil
	}
	return func(ctx context.Context, c cause) error {
		return c.areas.Calls(c.system).ReportChild(ctx, ending.ReportsTo, c.aggregateID)
	}
}

func offerUp(visit events.VisitID) effect {
	return func(ctx context.Context, c cause) error {
		return c.areas.Calls(c.system).OfferUp(ctx, c.aggregateID, visit)
	}
}

func relay(sent *events.MessageSent) effect {
	return func(ctx context.Context, c cause) error {
		if c.redo {
			return c.areas.Messages(c.system).RelayAgain(ctx, c.aggregateID, sent, c.vouched)
		}
		park := func(reason string) error { return c.park(ctx, reason) }
		return c.areas.Messages(c.system).Relay(ctx, c.aggregateID, sent, park)
	}
}
