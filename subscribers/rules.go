package subscribers

import (
	"context"

	"github.com/flowledger/flowledger/commands"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/feed"
)

// action is an effect that is given the id of its cause's aggregate.
type action func(ctx context.Context, s *commands.Session, id string) error

// each makes a rule of one that looks at single events.
func each(effectsOf func(events.Fact) action) rule {
	return func(batch feed.Batch, do func(*events.Event, effect)) {
		for e := range batch.All() {
			if act := effectsOf(e.Fact); act != nil {
				_, _, id := e.Stream.Parts()
				do(e, func(ctx context.Context, s *commands.Session) error { return act(ctx, s, id) })
			}
		}
	}
}

// calls starts children, carries their news up and their parents' down, and relays sent messages.
func calls(fact events.Fact) action {
	switch f := fact.(type) {
	case *events.ChildCalled:
		return func(ctx context.Context, s *commands.Session, id string) error { return s.StartChild(ctx, id, f) }
	case *events.InstanceStarted:
		// Its call may have been cancelled while it was being started.
		if f.Origin != nil && f.Parent != nil {
			return func(ctx context.Context, s *commands.Session, id string) error { return s.EndOrphan(ctx, id) }
		}
	case *events.NodesCancelled:
		if len(f.Children) > 0 {
			return func(ctx context.Context, s *commands.Session, _ string) (err error) {
				for i := 0; i < len(f.Children) && err == nil; i++ {
					err = s.EndOrphan(ctx, f.Children[i])
				}
				return err
			}
		}
	case *events.InstanceCompleted:
		return report(f.Ending)
	case *events.InstanceRejected:
		return report(f.Ending)
	case *events.InstanceCancelled:
		return report(f.Ending)
	case *events.InstanceDeleted:
		return report(f.Ending)
	case *events.IncidentRaised:
		if f.Thrown != "" {
			return func(ctx context.Context, s *commands.Session, id string) error { return s.OfferUp(ctx, id, f.Visit) }
		}
	case *events.EscalationRaised:
		return func(ctx context.Context, s *commands.Session, id string) error { return s.OfferUp(ctx, id, f.Visit) }
	case *events.MessageSent:
		return func(ctx context.Context, s *commands.Session, id string) error { return s.Relay(ctx, id, f.Visit) }
	}
	return nil
}

func report(ending events.Ending) action {
	if ending.ReportsTo == "" {
		return nil
	}
	return func(ctx context.Context, s *commands.Session, id string) error {
		return s.ReportChild(ctx, ending.ReportsTo, id)
	}
}

// repins updates the consumers of a published activity.
func repins(fact events.Fact) action {
	if f, ok := fact.(*events.Published); ok && f.Cascades {
		return func(ctx context.Context, s *commands.Session, id string) error {
			return s.Cascade(ctx, events.Release{DefinitionID: id, Version: f.Version})
		}
	}
	return nil
}

// deletes carries deletions down. An instance that comes before a delete in the
// log is found in the views; one that comes after it is checked as it arrives.
func deletes(batch feed.Batch, do func(*events.Event, effect)) {
	type version struct {
		tenant string
		events.Release
	}
	type arrivals struct {
		first *events.Event
		ids   []string
	}
	arrived := map[version]*arrivals{}
	arrive := func(e *events.Event, definitionID string, number int) {
		tenant, _, id := e.Stream.Parts()
		on := version{tenant, events.Release{DefinitionID: definitionID, Version: number}}
		if arrived[on] == nil {
			arrived[on] = &arrivals{first: e}
		}
		arrived[on].ids = append(arrived[on].ids, id)
	}
	for e := range batch.All() {
		switch f := e.Fact.(type) {
		case *events.InstanceCreated:
			arrive(e, f.DefinitionID, f.Version)
		case *events.InstanceStarted:
			if f.Origin != nil {
				arrive(e, f.DefinitionID, f.Version)
			}
		case *events.InstanceMigrated:
			arrive(e, f.DefinitionID, f.Version)
		}
	}
	for on, instances := range arrived {
		do(instances.first, func(ctx context.Context, s *commands.Session) error {
			return s.PurgeLate(ctx, on.Release, instances.ids)
		})
	}
	each(purges)(batch, do)
}

func purges(fact events.Fact) action {
	switch f := fact.(type) {
	case *events.VersionDeleted, *events.DefinitionDeleted:
		return func(ctx context.Context, s *commands.Session, id string) error { return s.PurgeDefinition(ctx, id) }
	case *events.InstanceDeleted:
		if f.HasChildren {
			return func(ctx context.Context, s *commands.Session, id string) error { return s.PurgeChildren(ctx, id) }
		}
	}
	return nil
}
