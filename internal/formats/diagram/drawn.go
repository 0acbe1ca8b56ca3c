package diagram

import (
	"math"
	"slices"

	"github.com/flowledger/flowledger/aggregates/graph"
)

// asDrawn follows the author's layout, or gives nil if most nodes have none.
// The others, which an importer added, are left out.
func asDrawn(g *graph.Graph) *plan {
	p, placed := newPlan(g), 0
	for _, n := range g.Nodes {
		b := n.Bounds
		if b == nil || b.Width <= 0 || b.Height <= 0 || !inRange(point{X: b.X, Y: b.Y}) ||
			!inRange(point{X: b.Width, Y: b.Height}) {
			continue
		}
		if around := drawnScope(p, n); around == nil {
			placed++
		} else if outer := p.boxes[around.Index]; *b != outer && holds(outer, *b) {
			p.open[around.Index] = true
		} else {
			continue // The scope is collapsed, and its inside was drawn on another page.
		}
		p.boxes[n.Index] = *b
	}
	if 2*placed < len(g.Top.Nodes) || placed == 0 {
		return nil
	}
	for _, n := range g.Nodes {
		around := drawnScope(p, n)
		if around != nil && !p.open[around.Index] {
			continue
		}
		for _, line := range n.Out {
			points := line.Points
			if len(points) < 2 || slices.ContainsFunc(points, func(at point) bool { return !inRange(at) }) {
				points = elbow(p.boxes[n.Index], p.boxes[line.To.Index])
			}
			if points != nil {
				p.routes = append(p.routes, route{line: line, points: points, label: middleOfLongest(points)})
			}
		}
	}
	return p
}

func drawnScope(p *plan, n *graph.Node) *graph.Node {
	scope := n.Parent
	for scope != nil && p.boxes[scope.Index].Width == 0 {
		scope = scope.Parent
	}
	return scope
}

func inRange(p point) bool { return math.Abs(p.X) < 1e7 && math.Abs(p.Y) < 1e7 }

func holds(outer, inner box) bool {
	c := centre(inner)
	return c.X > outer.X && c.X < outer.X+outer.Width && c.Y > outer.Y && c.Y < outer.Y+outer.Height && outer.Width > 120
}

// elbow joins two boxes, if both are drawn.
func elbow(from, to box) []point {
	if from.Width == 0 || to.Width == 0 {
		return nil
	}
	a, b := centre(from), centre(to)
	if right := from.X + from.Width; right < to.X {
		turn := (right + to.X) / 2
		return []point{{X: right, Y: a.Y}, {X: turn, Y: a.Y}, {X: turn, Y: b.Y}, {X: to.X, Y: b.Y}}
	}
	over := min(from.Y, to.Y) - 20
	return []point{{X: a.X - 8, Y: from.Y}, {X: a.X - 8, Y: over}, {X: b.X + 8, Y: over}, {X: b.X + 8, Y: to.Y}}
}

func middleOfLongest(points []point) (middle point) {
	longest := -1.0
	for i, b := range points[1:] {
		a := points[i]
		if length := math.Hypot(b.X-a.X, b.Y-a.Y); length > longest {
			longest, middle = length, point{X: (a.X + b.X) / 2, Y: (a.Y + b.Y) / 2}
		}
	}
	return middle
}
