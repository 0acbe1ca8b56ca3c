package instance

import (
	"slices"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/events"
)

// Audience is the people who hold, held or may take an item at a node.
type Audience struct {
	events.People
	// Excluded do not count by being in one of the groups.
	Excluded []string
}

// Has reports whether the caller is one of them.
func (a Audience) Has(c Caller) bool {
	return slices.Contains(a.UserIDs, c.ID) || !slices.Contains(a.Excluded, c.ID) && c.Among(a.People)
}

// Audiences gives the people of each node, and of [graph.Filler]. A restricted field is for those of the nodes that
// [State.Restrictions] names.
func (s *State) Audiences(g *graph.Graph) map[string]Audience {
	audiences := map[string]Audience{}
	add := func(node string, users ...string) {
		audience := audiences[node]
		audience.UserIDs = values.Union(audience.UserIDs, without(users, ""))
		audiences[node] = audience
	}
	if start := g.Top.Start; start != nil {
		add(start.ID, s.Starter)
	}
	if s.Parent == nil {
		add(graph.Filler, s.Starter)
	}
	// A migration renames the nodes of past visits, and not those of closed items.
	visits := lineage(s.allVisits())
	for i := range s.closed {
		if item := &s.closed[i]; item.Skipped == "" {
			add(visits.visit(item.Visit).Node, item.Assignee, item.By, item.OnBehalfOf)
		}
	}
	for _, former := range s.formerHolders {
		add(visits.visit(former.visit).Node, former.user)
	}
	barred := map[string][]string{}
	for i := range s.Items {
		item := &s.Items[i]
		holders := item.Holders()
		if _, known := barred[item.Node]; !known {
			barred[item.Node] = s.Barred(item, g)
		}
		isBarred := func(user string) bool { return slices.Contains(barred[item.Node], user) }
		add(item.Node, slices.DeleteFunc(slices.Clone(holders.UserIDs), isBarred)...)
		if len(holders.GroupIDs) > 0 {
			audience := audiences[item.Node]
			audience.GroupIDs = values.Union(audience.GroupIDs, holders.GroupIDs)
			audience.Excluded = barred[item.Node]
			audiences[item.Node] = audience
		}
	}
	return audiences
}

// holding is someone's having held an item of a visit.
type holding struct {
	visit events.VisitID
	user  string
}

// noteFormerHolder remembers whom a change has parted from an item, whose assignee was another before it.
func (s *State) noteFormerHolder(item *Item, before string, change events.ItemChange, actor string) {
	if _, forwarded := change.(*events.WorkItemForwarded); forwarded && before == "" {
		before = actor
	}
	former := holding{item.Visit, before}
	if before != "" && before != item.Assignee && !slices.Contains(s.formerHolders, former) {
		s.formerHolders = append(slices.Clip(s.formerHolders), former)
	}
}
