package audit

import (
	"cmp"
	"maps"
	"slices"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// gaps counts a stream's erased events that no erasure has covered so far.
type gaps struct {
	// partial are those that DataErased would cover, and whole all others.
	whole, partial int
}

func (g gaps) total() int { return g.whole + g.partial }

// after takes in the stream's next event, and gives how many gaps that covers.
func (g gaps) after(e *events.Event) (_ gaps, covered int) {
	_, kind, _ := e.Stream.Parts()
	const dataErased = "DataErased"
	switch {
	case e.IsErased() && events.Covers(kind, dataErased, e.Type):
		g.partial++
	case e.IsErased():
		g.whole++
	case e.Type == dataErased:
		return gaps{whole: g.whole}, g.partial
	case events.Covers(kind, e.Type, ""):
		return gaps{}, g.total()
	}
	return g, 0
}

// mostReasons bounds the report, and with it the memory of a verification.
const mostReasons = 1000

// erasures sums up who has erased how much, and why.
type erasures struct {
	// open counts the gaps of all streams, and covered those that were.
	open, covered int
	byCause       map[cause]*api.ErasureTally
}

type cause struct{ tenant, actor, reason string }

func (r *erasures) add(erasure *events.Event, covered int) {
	r.open, r.covered = r.open-covered, r.covered+covered
	of := cause{tenant: erasure.Stream.Tenant(), actor: erasure.Actor}
	if fact, is := events.DecodeAll([]events.Event{*erasure})[0].Fact.(events.Erasure); is {
		of.reason = fact.Why()
	}
	if r.byCause[of] == nil && len(r.byCause) >= mostReasons {
		of.reason = ""
	}
	if r.byCause[of] == nil {
		r.byCause[of] = &api.ErasureTally{Tenant: of.tenant, Actor: of.actor, Reason: of.reason}
	}
	r.byCause[of].Events += covered
	r.byCause[of].LastAt = erasure.At
}

// report lists them by their latest erasure.
func (r *erasures) report() *api.ErasedEvents {
	if len(r.byCause) == 0 {
		return nil
	}
	var all []api.ErasureTally
	for tally := range maps.Values(r.byCause) {
		all = append(all, *tally)
	}
	slices.SortFunc(all, func(a, b api.ErasureTally) int {
		return cmp.Or(a.LastAt.Compare(b.LastAt), cmp.Compare(a.Actor, b.Actor), cmp.Compare(a.Reason, b.Reason))
	})
	return &api.ErasedEvents{Events: r.covered, By: all}
}
