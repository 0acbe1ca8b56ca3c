package instance

import (
	"slices"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// gathers reports whether a node looks at the other branches before it starts.
func gathers(node *graph.Node) bool {
	return len(node.In) > 1 && (node.Join == model.And || node.Join == model.Or || node.Join == model.First)
}

// deadLines gives a join's lines that have no token, and on which none can come.
func (d *decision) deadLines(join place) []*graph.Line {
	_, empty := d.arrivals(join, false)
	return slices.DeleteFunc(empty, func(line *graph.Line) bool { return d.upstream(join, []*graph.Line{line}).any() })
}

// placeTokens gives the id that the tokens come from.
func (d *decision) placeTokens(scope events.VisitID, lines []*graph.Line) events.VisitID {
	d.record(&events.TokensPlaced{Visit: d.lastVisit + 1, Scope: scope, Lines: exitsOf(lines)})
	return d.lastVisit
}

// hopelessLine gives a line on which a join in one of some scopes would wait for ever, whatever happens; or nil.
func (d *decision) hopelessLine(scopes []events.VisitID) *graph.Line {
	standings := map[events.VisitID]graph.Standing{}
	for i := range d.Visits {
		if v := &d.Visits[i]; v.Watch == 0 && !v.Run {
			standing := standings[v.Scope]
			standing.Running = append(standing.Running, d.Graph.Node(v.Node))
			standings[v.Scope] = standing
		}
	}
	for _, token := range d.Tokens {
		standing := standings[token.Scope]
		standing.Lines = append(standing.Lines, d.Graph.Line(token.Line))
		standings[token.Scope] = standing
	}
	for _, scope := range slices.Compact(slices.Sorted(slices.Values(scopes))) {
		standing, isLive := standings[scope]
		if !isLive {
			continue
		}
		body := d.Graph.Top
		if scope != 0 {
			body = d.node(scope).Body
		}
		if line := d.Graph.Hopeless(body, standing); line != nil {
			return line
		}
	}
	return nil
}
