package diagram

import (
	"slices"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/model"
)

// Arrange gives where a layout of ours puts each node and each line, by their ids.
func Arrange(m *model.Model) (boxes map[string]model.Box, courses map[string][]model.Point) {
	g := graph.Compile(m)
	p := layOut(g, Reader{fields: g.Fields()}, 0)
	boxes, courses = map[string]model.Box{}, map[string][]model.Point{}
	for _, n := range g.Nodes {
		boxes[n.ID] = p.boxes[n.Index]
	}
	for _, r := range p.routes {
		courses[r.line.ID] = slices.Compact(r.points)
	}
	return boxes, courses
}
