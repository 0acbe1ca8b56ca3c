package diagram

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/model"
)

type shape int

const (
	card shape = iota
	circle
	diamond
)

// Icons are strokes within 8 units of the origin.
var (
	eventIcons = map[model.NodeType]string{
		model.Start:      "M-3 -5L5 0L-3 5Z",
		model.End:        "M-4 -4H4V4H-4Z",
		model.Timer:      "M0 -7A7 7 0 1 0 0 7A7 7 0 1 0 0 -7M0 -4V0L3 2",
		model.Message:    "M-7 -5H7V5H-7ZM-7 -4L0 1L7 -4",
		model.Condition:  "M-5 -7H5V7H-5ZM-3 -3H3M-3 0H3M-3 3H3",
		model.Send:       "M-7 -1L6 -6L2 7L-1 1ZM-1 1L6 -6",
		model.Error:      "M2 -7L-5 1H0L-2 7L5 -1H0Z",
		model.Escalate:   "M0 6V-6M-5 -1L0 -6L5 -1",
		model.Compensate: "M-1 -5V5L-7 0ZM6 -5V5L0 0Z",
		model.Escalation: "M0 -7L5 6L0 2L-5 6Z",
	}
	gateIcons = map[model.Gate]string{
		"":          "M-4 -4L4 4M4 -4L-4 4",
		model.And:   "M-6 0H6M0 -6V6",
		model.Or:    "M0 -5A5 5 0 1 0 0 5A5 5 0 1 0 0 -5",
		model.Race:  "M0 -6L6 -2L4 5H-4L-6 -2Z",
		model.First: "M-3 -3L1 -6V6",
	}
)

func shapeOf(n *graph.Node) shape {
	switch {
	case n.Type == model.Gateway:
		return diamond
	case eventIcons[n.Type] != "", n.Host != nil:
		return circle
	}
	return card
}

// shapeIn keeps the shape that the author's box implies, as for a BPMN task that became a gateway.
func shapeIn(n *graph.Node, b box) shape {
	switch s := shapeOf(n); {
	case b.Width > 64:
		return card
	case s == card && b.Width == b.Height:
		return circle
	default:
		return s
	}
}

func iconOf(n *graph.Node) string {
	switch end, isEnd := n.Spec.(*graph.End); {
	case isEnd && end.Error != "":
		return eventIcons[model.Error]
	case isEnd && end.Terminate:
		return gateIcons[""]
	case n.Type != model.Gateway:
		return eventIcons[n.Type]
	case gateIcons[n.Split] != "" && n.Split != "" && (len(n.Out) > 1 || len(n.In) < 2):
		return gateIcons[n.Split]
	case gateIcons[n.Join] != "" && len(n.Out) < 2:
		return gateIcons[n.Join]
	}
	return gateIcons[""]
}

func (c *canvas) nodes(g *graph.Graph, p *plan, wanted func(*graph.Node) bool) {
	for _, n := range g.Nodes {
		if b := p.boxes[n.Index]; b.Width > 0 && wanted(n) {
			c.node(n, b, p.open[n.Index])
		}
	}
}

func (c *canvas) node(n *graph.Node, b box, open bool) {
	l, middle := c.marks.nodes[n.ID], centre(b)
	stroke, fill, width := l.colours()
	if open {
		fill = "#f9fafb"
	}
	paint := fmt.Sprintf(`fill="%s" stroke="%s" stroke-width="%g"`, fill, stroke, width)
	if n.Watches() && !n.Interrupts() || n.Type == model.Unsupported {
		paint += ` stroke-dasharray="3 3"`
	}
	title := strings.TrimSpace(strings.Join([]string{c.reader.name(n), c.reader.detail(n), c.reader.fate(l)}, "\n"))
	c.begin("node", n.ID, title, l, "type-"+typeClass(n.Type))
	c.cover(b)
	s := shapeIn(n, b)
	switch s {
	case card:
		c.printf(`<rect class="shape" x="%.1f" y="%.1f" width="%.1f" height="%.1f" rx="8" %s/>`, b.X, b.Y, b.Width,
			b.Height, paint)
		c.cardText(n, b, open)
	case circle:
		c.printf(`<circle class="shape" cx="%.1f" cy="%.1f" r="%.1f" %s/>`, middle.X, middle.Y, min(b.Width, b.Height)/2,
			paint)
	case diamond:
		c.printf(`<path class="shape" d="M%.1f %.1fL%.1f %.1fL%.1f %.1fL%.1f %.1fZ" %s/>`,
			middle.X, b.Y, b.X+b.Width, middle.Y, middle.X, b.Y+b.Height, b.X, middle.Y, paint)
	}
	if s != card {
		icon := iconOf(n)
		if c.editable && icon == gateIcons[model.And] {
			icon = "M-5 -3H5M-5 3H5" // A plus would be taken for one that adds a step.
		}
		c.printf(`<path class="icon" d="%s" transform="translate(%.1f %.1f)" fill="none" stroke="%s" stroke-width="1.4"/>`,
			icon, middle.X, middle.Y, mutedInk)
		c.caption(n, b)
	}
	if c.laidOut && s != diamond {
		c.badge(n.Join, len(n.In), point{X: b.X + 10, Y: b.Y})
		c.badge(n.Split, len(n.Out), point{X: b.X + b.Width - 10, Y: b.Y})
	}
	c.waitingCount(c.marks.waiting[n.ID], b)
	c.WriteString("</g>\n")
}

// caption stands under a small shape, or for an attached node clear of its host and its line.
func (c *canvas) caption(n *graph.Node, b box) {
	lines := wrap(c.reader.caption(n), captionWidth, smallFont, 2)
	top := point{X: centre(b).X, Y: b.Y + b.Height + 4}
	if isOnBorder(n) {
		if c.laidOut {
			return // Its line carries the name.
		}
		top.X -= widest(lines, smallFont)/2 + 6
		if host := n.Host.Bounds; host != nil && b.Y < host.Y {
			top.Y = b.Y - float64(len(lines))*lineHeight - 2
		}
	}
	c.text("label", lines, top, smallFont, mutedInk)
}

// typeClass keeps an unknown type, which is the user's text, out of the class list.
func typeClass(t model.NodeType) string {
	switch t {
	case model.Gateway, model.Task, model.Copy, model.Set, model.Service, model.HTTP, model.Call, model.Scope,
		model.Log, model.Unsupported:
		return string(t)
	}
	if eventIcons[t] != "" {
		return string(t)
	}
	return "unknown"
}

func (c *canvas) cardText(n *graph.Node, b box, open bool) {
	middle := centre(b)
	if open {
		header := c.reader.caption(n)
		if n.Each != nil {
			header += " · " + c.reader.say("repeated")
		}
		lines := wrap(header, b.Width-40, font, 1)
		c.text("label", lines, point{X: b.X + 20 + widest(lines, font)/2, Y: b.Y + 9}, font, ink)
		return
	}
	// The author's small boxes need all their room for the name.
	size, details := smallFont, []string(nil)
	if c.laidOut {
		detail := cmp.Or(c.reader.fate(c.marks.nodes[n.ID]), c.marks.asked[n.ID], c.reader.detail(n))
		size, details = font, wrap(detail, b.Width-16, smallFont-1, 1)
	}
	lines := wrap(c.reader.caption(n), b.Width-10, size, int(b.Height-8)/lineHeight-len(details))
	top := middle.Y - float64(len(lines)+len(details))*lineHeight/2 - float64(len(details))
	c.text("label", lines, point{X: middle.X, Y: top}, size, ink)
	c.text("detail", details, point{X: middle.X, Y: top + float64(len(lines))*lineHeight + 2}, smallFont-1, mutedInk)
}

// badge shows the join or split of a node that is no gateway, unless it is the default.
func (c *canvas) badge(gate model.Gate, lines int, at point) {
	if icon := gateIcons[gate]; gate != "" && icon != "" && lines > 1 {
		c.printf(`<path class="badge" d="M0 -14L14 0L0 14L-14 0Z%s" transform="translate(%.1f %.1f) scale(.6)"`+
			` fill="#fff" stroke="%s" stroke-width="1.8"/>`, icon, at.X, at.Y, mutedInk)
	}
}
