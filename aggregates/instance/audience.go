package instance

import (
	"cmp"
	"slices"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/events"
)

// Audience is the people who hold, held or may take an item at a node.
type Audience struct {
	events.People
	// Excluded does not count by being in one of the groups.
	Excluded string
}

// Has reports whether the caller is one of them.
func (a Audience) Has(c Caller) bool {
	return slices.Contains(a.UserIDs, c.ID) || c.ID != a.Excluded && c.Among(a.People)
}

// Audiences gives the people of each node, and of [graph.Filler]. A restricted field is for those of the nodes that
// [graph.Graph.Audience] names.
func (s *State) Audiences(g *graph.Graph) map[string]Audience {
	audiences := map[string]Audience{}
	add := func(node string, users ...string) {
		audience := audiences[node]
		audience.UserIDs = Union(audience.UserIDs, without(users, ""))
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
		add(visits.visit(s.closed[i].Visit).Node, s.closed[i].Assignee, s.closed[i].By, s.closed[i].OnBehalfOf)
	}
	for _, former := range s.formerHolders {
		add(visits.visit(former.visit).Node, former.user)
	}
	for i := range s.Items {
		item := &s.Items[i]
		holders := item.Holders()
		add(item.Node, without(slices.Clone(holders.UserIDs), item.Excluded)...)
		if len(holders.GroupIDs) > 0 {
			audience := audiences[item.Node]
			audience.GroupIDs = Union(audience.GroupIDs, holders.GroupIDs)
			audience.Excluded = cmp.Or(audience.Excluded, item.Excluded)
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
