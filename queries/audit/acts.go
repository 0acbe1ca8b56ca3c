package audit

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/paging"
	"github.com/flowledger/flowledger/projections/journal"
)

// LatestActs lists the tenant's acts, newest first. An act is all the events of one append, of which the query must
// select one. Unless all are asked for, it leaves out those that nobody chose to do. It ignores query.After.
func (h Handler) LatestActs(ctx context.Context, query api.EventQuery, all bool) (api.Page[[]api.Event], error) {
	if err := h.checkQuery(query); err != nil {
		return api.Page[[]api.Event]{}, err
	}
	keep := func(act journal.Append) bool { return all || isChosen(act[0]) }
	found, err := h.Views.For(h.Caller).Journal().LatestAppends(ctx, query, keep)
	if err != nil {
		return api.Page[[]api.Event]{}, err
	}
	acts := api.Page[[]api.Event]{Items: make([][]api.Event, len(found.Items)), Next: found.Next}
	for i, act := range found.Items {
		acts.Items[i], err = h.Gate.Events(ctx, act)
		if err != nil {
			return api.Page[[]api.Event]{}, err
		}
	}
	return acts, nil
}

// isChosen is false of an act of the engine's own, and of what is only stored or leased on the way to another act.
func isChosen(first events.Event) bool {
	_, kind, _ := first.Stream.Parts()
	switch {
	case first.Actor == instance.SystemActor, first.Causation != "":
		return false
	case kind == events.KindContent, kind == events.KindFile, kind == events.KindAddressees:
		return false
	}
	return first.Type != (&events.JobActivated{}).EventType()
}

// EventsBefore gives those that precede an event in its stream, from the first, and at most a page of them.
func (h Handler) EventsBefore(ctx context.Context, event api.Event) ([]api.Event, error) {
	if err := h.requireAuditor(); err != nil {
		return nil, err
	}
	_, kind, id := events.Stream(event.Stream).Parts()
	if event.Revision == 0 {
		return nil, nil
	}
	found, err := h.Store.ReadStream(ctx, kind.Stream(h.Caller.Tenant, id), 0, min(event.Revision, paging.MaxLimit))
	if err != nil {
		return nil, err
	}
	return h.Gate.Events(ctx, found)
}
