package diagram

import "github.com/flowledger/flowledger/aggregates/graph"

// Part is something in a drawing that can be picked.
type Part struct {
	Kind PartKind
	// ID is that of a node or a line.
	ID string
}

// PartKind is what a Part is.
type PartKind string

// The kinds. A Gap is the place on a line where a step can be inserted.
const (
	Step PartKind = "step"
	Line PartKind = "line"
	Gap  PartKind = "gap"
)

// plusRoom is what a line needs for its plus.
const plusRoom = 30

// handles lie over the drawing, in the order in which one would walk through it: each step, then its ways out.
func (c *canvas) handles(g *graph.Graph, p *plan, picked Part) {
	routes := map[*graph.Line]route{}
	for _, r := range p.routes {
		routes[r.line] = r
	}
	for _, n := range g.Nodes {
		b := p.boxes[n.Index]
		if b.Width == 0 {
			continue
		}
		if p.open[n.Index] {
			b.Height = scopeHeader + 6
		}
		c.handle(Part{Step, n.ID}, picked, c.reader.name(n), c.marks.nodes[n.ID].notes, around(b, 4), 11)
		for _, line := range n.Out {
			if r, isDrawn := routes[line]; isDrawn {
				c.handlesOfLine(r, picked)
			}
		}
	}
}

// handlesOfLine gives none to the line itself if it has no label. Its step's panel leads to it.
func (c *canvas) handlesOfLine(r route, picked Part) {
	from, to := c.reader.name(r.line.From), c.reader.name(r.line.To)
	if label := c.reader.lineLabel(r.line, true); len(label) > 0 {
		size := box{Width: widest(label, smallFont), Height: float64(len(label)) * lineHeight}
		size.X, size.Y = r.label.X-size.Width/2, r.label.Y-size.Height/2
		name := c.reader.say("From “%s” to “%s”", from, to)
		c.handle(Part{Line, r.line.ID}, picked, name, c.marks.lines[r.line.ID].notes, around(size, 5), 6)
	}
	name := c.reader.say("Add a step between “%s” and “%s”", from, to)
	c.handle(Part{Gap, r.line.ID}, picked, name, nil, around(box{X: r.plus.X, Y: r.plus.Y}, 12), 12)
}

func around(b box, by float64) box {
	return box{X: b.X - by, Y: b.Y - by, Width: b.Width + 2*by, Height: b.Height + 2*by}
}

func (c *canvas) handle(part, picked Part, name string, problems []string, b box, radius float64) {
	c.cover(b)
	c.printf(`<g class="handle %s" role="button" tabindex="-1" data-part="%[1]s" data-id="%s" aria-label="%s"`+
		` aria-pressed="%t"><title>%[3]s`, part.Kind, escape(part.ID), escape(name), part == picked)
	for _, problem := range problems {
		c.printf("&#10;%s", escape(problem))
	}
	c.printf(`</title><rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" rx="%g" fill="none"/>`,
		b.X, b.Y, b.Width, b.Height, radius)
	if middle := centre(b); part.Kind == Gap {
		c.printf(`<path d="M%.1f %.1fh10m-5 -5v10" stroke="%s"/>`, middle.X-5, middle.Y, mutedInk)
	}
	if len(problems) > 0 {
		c.printf(`<circle cx="%.1f" cy="%.1f" r="8"/><text x="%.1[1]f" y="%.1[3]f" font-size="11">!</text>`,
			b.X+b.Width-3, b.Y+3, b.Y+7)
	}
	c.WriteString("</g>\n")
}
