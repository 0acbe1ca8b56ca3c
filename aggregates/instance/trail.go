package instance

import (
	"cmp"
	"math"
	"slices"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// Trail lists the visits, oldest first. It leaves out watchers that never fired, and the whole of a node whose runs
// it shows. An [Allowance] bounds what its items repeat.
func (s *State) Trail(g *graph.Graph) []api.Visit {
	trail, _ := s.trail(g, 0, math.MaxInt, math.MaxInt)
	return trail
}

// TrailPage is a part of [State.Trail], and says whether more follows. It ends before its limit once it holds
// MaxLive work items, but never empty.
func (s *State) TrailPage(g *graph.Graph, from, limit int) (page []api.Visit, more bool) {
	return s.trail(g, from, limit, MaxLive)
}

func (s *State) trail(g *graph.Graph, from, limit, itemsLeft int) (page []api.Visit, more bool) {
	visits := slices.DeleteFunc(s.allVisits(), func(v Visit) bool {
		return v.Visit == 0 || v.Watch > 0 || v.each != nil && v.each.started > 0
	})
	visits = visits[min(from, len(visits)):]
	of, items, undoneAt := s.summary(), s.itemsByVisit(), s.undoneAt()
	movedTo, movedFrom := s.movesByVisit(visits[:min(len(visits), limit)])
	var allowance Allowance
	page = []api.Visit{}
	for i := 0; i < min(len(visits), limit) && itemsLeft > 0; i++ {
		v := &visits[i]
		shown := api.Visit{
			Node: v.Node, Name: v.Node, EnteredAt: v.EnteredAt, LeftAt: Optional(v.LeftAt), WorkItems: []api.WorkItem{},
		}
		if node := g.Node(v.Node); node != nil {
			shown.Name, shown.Type = allowance.text(cmp.Or(node.Name, node.ID)), node.Type
		}
		shown.Outcome, shown.Skipped = outcomeOf(v, items[v.Visit]), s.whySkipped(v, items[v.Visit], g)
		for _, item := range items[v.Visit] {
			shown.WorkItems = append(shown.WorkItems, allowance.presentWithHandovers(item, &of, g))
		}
		shown.Adjustments, shown.UndoneAt = s.adjustmentsAt(v.Visit), Optional(undoneAt[v.Visit])
		shown.MovedTo, shown.MovedFrom, shown.Imported = movedTo[v.Visit], movedFrom[v.Visit], s.WasImported(v.Visit)
		itemsLeft -= len(shown.WorkItems)
		page = append(page, shown)
	}
	return page, len(page) < len(visits)
}

// itemsByVisit holds the open and the closed items, each visit's in the order of their numbers.
func (s *State) itemsByVisit() map[events.VisitID][]*Item {
	items := map[events.VisitID][]*Item{}
	for _, list := range [...][]Item{s.closed, s.Items} {
		for i := range list {
			items[list[i].Visit] = append(items[list[i].Visit], &list[i])
		}
	}
	for _, list := range items {
		slices.SortFunc(list, func(a, b *Item) int { return cmp.Compare(a.Number, b.Number) })
	}
	return items
}
