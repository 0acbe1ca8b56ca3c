package instance

import (
	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// selection is some of the live visits and tokens.
type selection struct {
	visits []events.VisitID
	tokens []events.TokenID
}

func (s selection) any() bool { return len(s.visits)+len(s.tokens) > 0 }

func (s *State) selectVisits(chosen func(*Visit) bool) (found selection) {
	for i := range s.Visits {
		if chosen(&s.Visits[i]) {
			found.visits = append(found.visits, s.Visits[i].Visit)
		}
	}
	return found
}

func (s *State) selectBoth(visit func(*Visit) bool, token func(Token) bool) selection {
	found := s.selectVisits(visit)
	for _, t := range s.Tokens {
		if token(t) {
			found.tokens = append(found.tokens, t.TokenID)
		}
	}
	return found
}

// everything selects what is directly in a scope, except for one visit.
func (s *State) everything(scope, except events.VisitID) selection {
	return s.selectBoth(
		func(v *Visit) bool { return v.Scope == scope && v.Visit != except },
		func(t Token) bool { return t.Scope == scope })
}

// upstream selects what can still reach some of a join's lines. A watcher has no token yet.
func (d *decision) upstream(join place, lines []*graph.Line) selection {
	scope := join.scope
	nodes, links := d.Graph.Upstream(d.Graph.Node(join.node), lines)
	d.work += links/4 + len(d.Visits) + len(d.Tokens)
	return d.selectBoth(
		func(v *Visit) bool { return v.Scope == scope && v.Watch == 0 && nodes.Has(d.Graph.Node(v.Node)) },
		func(t Token) bool { return t.Scope == scope && nodes.Has(d.Graph.Node(t.To)) })
}

// cancel ends the selection and all that belongs to it: inner visits and
// tokens, watchers, work items, timers, jobs and children.
func (d *decision) cancel(chosen selection) {
	if !chosen.any() {
		return
	}
	gone, goneTokens := values.SetOf(chosen.visits), values.SetOf(chosen.tokens)
	d.work += len(d.Visits) + len(d.Tokens) + len(d.Items)
	cancellation := &events.NodesCancelled{}
	for i := range d.Visits {
		v := &d.Visits[i]
		if gone[v.Visit] || gone[v.Scope] || v.Watch > 0 && gone[v.Host] {
			gone[v.Visit] = true
			cancellation.Visits = append(cancellation.Visits, v.Visit)
			if v.Call != nil && !v.Call.Detached {
				cancellation.Children = append(cancellation.Children, v.Call.ChildID)
			}
		}
	}
	for _, token := range d.Tokens {
		if goneTokens[token.TokenID] || gone[token.Scope] {
			cancellation.Tokens = append(cancellation.Tokens, token.TokenID)
		}
	}
	var items []events.ItemNumber
	for i := range d.Items {
		if gone[d.Items[i].Visit] {
			items = append(items, d.Items[i].Number)
		}
	}
	d.closeItems(items, api.ItemCancelled)
	d.cutShort(cancellation.Visits)
	d.record(cancellation)
}

func (d *decision) closeItems(items []events.ItemNumber, status api.ItemStatus) {
	if len(items) > 0 {
		d.record(&events.WorkItemsClosed{Items: items, Status: events.ItemStatus(status)})
	}
}
