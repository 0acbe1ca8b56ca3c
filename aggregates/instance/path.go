package instance

import (
	"maps"
	"slices"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// Path is where an instance has been and is, for a diagram. A node that it has left is in one list, by its last visit.
type Path struct {
	// Visited went well. Stopped were cut short, ran out of time, or have been undone.
	Visited, Rejected, Returned, Skipped, Stopped []string
	Active, Faulted, Lines                        []string
}

// Path gives the nodes and lines that tokens have reached. What a return has made void is left out.
func (s *State) Path(g *graph.Graph) Path {
	path, last := Path{Active: s.active()}, map[string]model.Outcome{}
	visits, items, undoneAt := s.allVisits(), s.itemsByVisit(), s.undoneAt()
	isVoid := s.voided(visits, g)
	for i := range visits {
		v := &visits[i]
		if v.Visit == 0 || v.Watch > 0 {
			continue
		}
		outcome := s.verdictOn(v, items[v.Visit], g)
		switch {
		case isVoid(v.Visit) && outcome != returned:
			continue
		case !undoneAt[v.Visit].IsZero():
			outcome = cancelled
		case v.Run && outcome != returned:
			continue // The visit to the whole node has told how it ended.
		}
		last[v.Node] = outcome
		for _, exit := range v.exits {
			path.Lines = append(path.Lines, exit.Line)
		}
	}
	for _, node := range slices.Sorted(maps.Keys(last)) {
		if !slices.Contains(path.Active, node) {
			list := path.listOf(last[node], g.Node(node))
			*list = append(*list, node)
		}
	}
	path.Lines = values.Union(nil, path.Lines)
	for _, incident := range s.Incidents {
		path.Faulted = append(path.Faulted, incident.Node)
	}
	return path
}

// voided tells the visits that a return has gone back past.
func (s *State) voided(visits []Visit, g *graph.Graph) func(events.VisitID) bool {
	undone, amended := values.SetOf(s.undone), events.VisitID(0)
	for i := range visits {
		if isStart(g, visits[i].Node) {
			amended = visits[i].Visit
		}
	}
	return func(id events.VisitID) bool { return undone[id] || id < amended }
}

func (p *Path) listOf(outcome model.Outcome, node *graph.Node) *[]string {
	if node != nil {
		if end, isEnd := node.Spec.(*graph.End); isEnd && (end.Outcome == model.Reject || end.Error != "") {
			return &p.Rejected
		}
	}
	switch outcome {
	case model.Reject:
		return &p.Rejected
	case returned:
		return &p.Returned
	case skipped:
		return &p.Skipped
	case cancelled, model.Timeout:
		return &p.Stopped
	}
	return &p.Visited
}
