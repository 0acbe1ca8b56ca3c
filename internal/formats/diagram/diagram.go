// Package diagram draws a model as SVG.
//
// A drawing has no script and no style, so it passes a strict content security
// policy. Its colours are presentation attributes, which any stylesheet
// overrides through these classes:
//
//	svg.diagram          rect.canvas
//	g.node[data-node]    type-TYPE, visited, rejected, returned, skipped, stopped, active, faulted, trace, error, warning
//	                     holding .shape, .icon, .label, .detail and .badge
//	g.line[data-line]    taken, rejected, trace, error, warning
//	                     holding .stroke, .arrow, .backing and .label
//	g.handle[data-part]  step, line or gap, in a drawing to edit
package diagram

import (
	"bytes"
	"cmp"
	"fmt"
	"math"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/model"
)

// Marks are what to point out in a drawing.
type Marks struct {
	// Visited, Active, Faulted and Trace hold node ids.
	Visited, Active, Faulted, Trace []string
	// Rejected, Returned, Skipped and Stopped hold the ids of nodes that were left, and not well.
	Rejected, Returned, Skipped, Stopped []string
	// Lines holds the ids of the lines taken.
	Lines    []string
	Problems []model.Problem
	// Waiting makes it a heat map of how much waits at each node.
	Waiting map[string]int
	// Asked names, by node, the people to show in the place of its rule.
	Asked map[string]string
	// Picked, if not nil, makes it a drawing to edit: laid out by itself, with a handle on each part.
	Picked *Part
}

const margin = 24

// SVG draws a model in English, with ids for names.
func SVG(m *model.Model, marks Marks) []byte { return Reader{}.SVG(m, marks) }

// Instance draws a model with an instance's path.
func (r Reader) Instance(m *model.Model, path instance.Path, problems []model.Problem) []byte {
	return r.SVG(m, Marks{
		Visited: path.Visited, Rejected: path.Rejected, Returned: path.Returned, Skipped: path.Skipped,
		Stopped: path.Stopped, Active: path.Active, Faulted: path.Faulted, Lines: path.Lines, Problems: problems,
	})
}

// SVG draws any model, valid or not: as its author did if most of its nodes
// have bounds, and otherwise from left to right.
func (r Reader) SVG(m *model.Model, marks Marks) []byte {
	g := graph.Compile(m)
	r.fields = g.Fields()
	p, role := asDrawn(g), "img"
	laidOut := p == nil || marks.Picked != nil
	if marks.Picked != nil {
		p, role = layOut(g, r, plusRoom), "group"
	} else if laidOut {
		p = layOut(g, r, 0)
	}
	c := canvas{
		reader: r, marks: indexMarks(marks), laidOut: laidOut, editable: marks.Picked != nil,
		low:  point{X: math.Inf(1), Y: math.Inf(1)},
		high: point{X: math.Inf(-1), Y: math.Inf(-1)},
	}
	// Scopes lie under the lines, and attached nodes over their hosts.
	c.nodes(g, p, func(n *graph.Node) bool { return p.open[n.Index] })
	// Where lines share a stretch, the marked one shows.
	for _, marked := range []bool{false, true} {
		for _, route := range p.routes {
			if marked == (len(c.marks.line(route.line).classes) > 0) {
				c.line(route)
			}
		}
	}
	c.nodes(g, p, func(n *graph.Node) bool { return !p.open[n.Index] && n.Host == nil })
	c.nodes(g, p, func(n *graph.Node) bool { return !p.open[n.Index] && n.Host != nil })
	if marks.Picked != nil {
		c.handles(g, p, *marks.Picked)
	}
	if c.Len() == 0 {
		c.cover(box{})
	}

	x, y := c.low.X-margin, c.low.Y-margin
	width, height := c.high.X-x+margin, c.high.Y-y+margin
	var svg bytes.Buffer
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" class="diagram" role="%s" aria-label="%s"`+
		` viewBox="%.0f %.0f %.0f %.0f" width="%.0f" height="%.0f"`,
		role, escape(cmp.Or(m.Name, m.ID, r.say("Workflow"))), x, y, width, height, width, height)
	svg.WriteString(` font-family="Inter, system-ui, sans-serif" text-anchor="middle"` +
		` stroke-linecap="round" stroke-linejoin="round">` + "\n")
	fmt.Fprintf(&svg, `<rect class="canvas" x="%.0f" y="%.0f" width="%.0f" height="%.0f" fill="#fff"/>`+"\n", x, y,
		width, height)
	svg.Write(c.Bytes())
	svg.WriteString("</svg>\n")
	return svg.Bytes()
}

type (
	point = model.Point
	box   = model.Box
)

func centre(b box) point { return point{X: b.X + b.Width/2, Y: b.Y + b.Height/2} }

// plan says where everything goes.
type plan struct {
	// boxes is by node index. A node with an empty one is not drawn.
	boxes []box
	// open marks the scopes whose insides are drawn.
	open   []bool
	routes []route
}

type route struct {
	line   *graph.Line
	points []point
	// label is the centre of the line's label, and plus that of its handle for a new step.
	label, plus point
}

func newPlan(g *graph.Graph) *plan {
	return &plan{boxes: make([]box, len(g.Nodes)), open: make([]bool, len(g.Nodes))}
}
