package diagram

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

const ink, mutedInk = "#1c2024", "#60646c"

// canvas collects elements, and the area that they cover.
type canvas struct {
	bytes.Buffer
	reader            Reader
	marks             markIndex
	laidOut, editable bool
	low, high         point
}

func (c *canvas) printf(format string, args ...any) { fmt.Fprintf(c, format, args...) }

func (c *canvas) cover(b box) {
	c.low = point{X: min(c.low.X, b.X), Y: min(c.low.Y, b.Y)}
	c.high = point{X: max(c.high.X, b.X+b.Width), Y: max(c.high.Y, b.Y+b.Height)}
}

func (c *canvas) begin(kind, id, title string, l look, classes ...string) {
	c.printf(`<g class="%s" data-%s="%s"><title>%s</title>`,
		strings.Join(slices.Concat([]string{kind}, classes, l.classes), " "),
		kind, escape(id), escape(strings.Join(append([]string{title}, l.notes...), "\n")))
}

// text writes lines downwards from the middle of their top edge.
func (c *canvas) text(class string, lines []string, top point, size float64, colour string) {
	width := widest(lines, size)
	for i, line := range lines {
		y := top.Y + float64(i)*lineHeight
		c.cover(box{X: top.X - width/2, Y: y, Width: width, Height: lineHeight})
		c.printf(`<text class="%s" x="%.1f" y="%.1f" font-size="%g" fill="%s">%s</text>`, class, top.X, y+11, size, colour,
			escape(line))
	}
}

func (c *canvas) line(r route) {
	points := slices.Compact(slices.Clone(r.points))
	if len(points) < 2 {
		return
	}
	l := c.marks.line(r.line)
	stroke, _, width := l.colours()
	title := cmp.Or(r.line.Name, c.reader.name(r.line.From)+" → "+c.reader.name(r.line.To))
	if r.line.Condition != "" {
		title += ": " + c.reader.condition(r.line.Condition)
	}
	c.begin("line", r.line.ID, title, l)
	c.printf(`<path class="stroke" d="M%.1f %.1f`, points[0].X, points[0].Y)
	for i, at := range points {
		c.cover(box{X: at.X, Y: at.Y})
		if i > 0 && i < len(points)-1 {
			before, after := toward(at, points[i-1], 8), toward(at, points[i+1], 8)
			c.printf("L%.1f %.1fQ%.1f %.1f %.1f %.1f", before.X, before.Y, at.X, at.Y, after.X, after.Y)
		}
	}
	tip, previous := points[len(points)-1], points[len(points)-2]
	end, dashes := toward(tip, previous, 4), ""
	if r.line.On != "" {
		dashes = ` stroke-dasharray="4 4"`
	}
	c.printf(`L%.1f %.1f" fill="none" stroke="%s" stroke-width="%g"%s/>`, end.X, end.Y, stroke, width, dashes)
	c.printf(`<path class="arrow" d="M0 0L-8 -4V4Z" transform="translate(%.1f %.1f) rotate(%.0f)" fill="%s"/>`,
		tip.X, tip.Y, math.Atan2(tip.Y-previous.Y, tip.X-previous.X)*180/math.Pi, stroke)
	if label := c.reader.lineLabel(r.line, c.laidOut); len(label) > 0 {
		width, height := widest(label, smallFont)+4, float64(len(label))*lineHeight
		c.printf(`<rect class="backing" x="%.1f" y="%.1f" width="%.1f" height="%.1f" rx="3" fill="#fff"/>`,
			r.label.X-width/2, r.label.Y-height/2, width, height)
		c.text("label", label, point{X: r.label.X, Y: r.label.Y - height/2}, smallFont, mutedInk)
	}
	c.WriteString("</g>\n")
}

// toward goes a distance from one point to another, but at most half way.
func toward(from, to point, distance float64) point {
	share := min(distance/math.Hypot(to.X-from.X, to.Y-from.Y), 0.5)
	return point{X: from.X + (to.X-from.X)*share, Y: from.Y + (to.Y-from.Y)*share}
}
