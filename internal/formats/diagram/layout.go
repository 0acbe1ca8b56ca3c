package diagram

import (
	"github.com/flowledger/flowledger/aggregates/graph"
)

const (
	cardWidth, cardHeight = 156, 60
	eventSize             = 32
	gatewaySize           = 38
	riderSize, riderStep  = 26, 36
	// stub is how far a line runs straight before it turns.
	stub         = 26
	rowGap       = 40
	trackStep    = 22
	scopePadding = 20
	scopeHeader  = 24
)

// layout places each body from its own corner, and then moves it into its scope.
type layout struct {
	reader Reader
	*plan
	// room is kept free on each line, after its label.
	room float64
}

func layOut(g *graph.Graph, reader Reader, room float64) *plan {
	l := layout{reader, newPlan(g), room}
	l.body(g.Top)
	origins := make([]point, len(g.Nodes))
	for _, n := range g.Nodes {
		if n.Parent != nil {
			scope := l.boxes[n.Parent.Index]
			origins[n.Index] = point{X: scope.X + scopePadding, Y: scope.Y + scopeHeader + scopePadding}
			l.boxes[n.Index].X += origins[n.Index].X
			l.boxes[n.Index].Y += origins[n.Index].Y
		}
	}
	for i := range l.routes {
		r := &l.routes[i]
		origin := origins[r.line.From.Index]
		r.label = point{X: r.label.X + origin.X, Y: r.label.Y + origin.Y}
		r.plus = point{X: r.plus.X + origin.X, Y: r.plus.Y + origin.Y}
		for j, at := range r.points {
			r.points[j] = point{X: at.X + origin.X, Y: at.Y + origin.Y}
		}
	}
	return l.plan
}

func (l layout) size(n *graph.Node) box {
	size := box{Width: cardWidth, Height: cardHeight}
	switch {
	case n.Body != nil && len(n.Body.Nodes) > 0:
		l.open[n.Index] = true
		width, height := l.body(n.Body)
		size = box{Width: max(cardWidth, width+2*scopePadding), Height: height + scopeHeader + 2*scopePadding}
	case shapeOf(n) == circle:
		return box{Width: eventSize, Height: eventSize}
	case shapeOf(n) == diamond:
		return box{Width: gatewaySize, Height: gatewaySize}
	}
	size.Width = max(size.Width, float64(len(n.Attached)+1)*riderStep)
	return size
}

// band is a column or a row.
type band struct{ start, size, gap float64 }

func (b band) middle() float64 { return b.start + b.size/2 }
func (b band) end() float64    { return b.start + b.size }

func (l layout) body(body *graph.Body) (width, height float64) {
	g := newGrid(body)
	columns, rows := make([]band, g.columns), make([]band, g.rows)
	for _, c := range g.cells {
		size := l.size(c.node)
		l.boxes[c.node.Index] = size
		column, row := &columns[c.column], &rows[c.row]
		column.size, row.size = max(column.size, size.Width), max(row.size, size.Height)
		if shapeOf(c.node) != card {
			lines := wrap(l.reader.caption(c.node), captionWidth, smallFont, 2)
			column.size = max(column.size, widest(lines, smallFont))
			row.gap = max(row.gap, float64(len(lines)-1)*lineHeight)
		}
		if len(c.node.Attached) > 0 {
			row.gap = max(row.gap, riderSize/2)
		}
		for _, e := range c.out {
			if !e.back {
				column.gap = max(column.gap, widest(l.reader.lineLabel(e.line, true), smallFont)+16)
			}
		}
	}
	for i := range columns {
		columns[i].start = width
		width += columns[i].size
		if i < len(columns)-1 {
			width += 2*stub + columns[i].gap + l.room - 8
		}
	}
	for i, tracks := range g.assignTracks() {
		rows[i].start = height + float64(tracks)*trackStep
		height = rows[i].end() + rows[i].gap + rowGap
	}
	occupied := map[[2]int]bool{}
	for _, c := range g.cells {
		l.place(c.node, point{X: columns[c.column].middle(), Y: rows[c.row].middle()})
		occupied[[2]int{c.column, c.row}] = true
	}
	for _, c := range g.cells {
		for _, e := range c.out {
			if e.back {
				l.routeBack(e, columns, rows)
			} else {
				l.routeForward(e, columns, rows,
					e.row <= c.row+2 && !occupied[[2]int{c.column, c.row + 1}] && !occupied[[2]int{c.column, e.row}])
			}
		}
	}
	return width, height - rowGap + 16
}

func (l layout) place(n *graph.Node, middle point) {
	b := &l.boxes[n.Index]
	b.X, b.Y = middle.X-b.Width/2, middle.Y-b.Height/2
	for i, attached := range n.Attached {
		if isOnBorder(attached) {
			x := b.X + b.Width - float64(i+1)*riderStep
			l.boxes[attached.Index] = box{X: x, Y: b.Y + b.Height - riderSize/2 + 3, Width: riderSize, Height: riderSize}
		}
	}
}

// routeForward is told whether the way straight down from the source is clear.
func (l layout) routeForward(e *edge, columns, rows []band, clearBelow bool) {
	from, to := l.boxes[e.line.From.Index], l.boxes[e.line.To.Index]
	a, b := centre(from), centre(to)
	// Lines of different nodes turn at different places, so that they are not taken for one.
	out, in := columns[e.from.column].end()+20-float64(e.from.row%2)*5, columns[e.to.column].start-19+float64(e.to.row%2)*4
	if isOnBorder(e.line.From) {
		out = columns[e.from.column].end() + 9
	}
	y := rows[e.row].middle()
	points := []point{{X: from.X + from.Width, Y: a.Y}, {X: out, Y: a.Y}, {X: out, Y: y}}
	if foot := (point{X: a.X, Y: from.Y + from.Height}); isOnBorder(e.line.From) && clearBelow {
		points = []point{foot, {X: a.X, Y: y}}
	} else if isOnBorder(e.line.From) {
		points = []point{foot, {X: a.X, Y: foot.Y + 10}, {X: out, Y: foot.Y + 10}, {X: out, Y: y}}
	}
	points = append(points, point{X: in, Y: y}, point{X: in, Y: b.Y}, point{X: to.X, Y: b.Y})
	start, gap := columns[e.from.column].end()+stub-4, columns[e.from.column].gap
	plus := point{X: start + gap + l.room/2, Y: y}
	if len(l.reader.lineLabel(e.line, true)) == 0 {
		plus.X -= gap / 2
	}
	l.routes = append(l.routes, route{e.line, points, point{X: start + gap/2, Y: y}, plus})
}

// routeBack leads over the row of the target, and changes rows between two columns.
func (l layout) routeBack(e *edge, columns, rows []band) {
	from, to := l.boxes[e.line.From.Index], l.boxes[e.line.To.Index]
	leave, enter := centre(from).X, centre(to).X
	if shapeOf(e.line.From) == card {
		leave -= 16
	}
	if shapeOf(e.line.To) == card {
		enter += 16
	}
	over := rows[e.to.row].start - float64(e.track+1)*trackStep
	points := []point{{X: leave, Y: from.Y}, {X: leave, Y: over}}
	if side := columns[e.from.column].start - 8; isOnBorder(e.line.From) {
		foot := from.Y + from.Height
		points = []point{{X: leave, Y: foot}, {X: leave, Y: foot + 10}, {X: side, Y: foot + 10}, {X: side, Y: over}}
	} else if e.from.row != e.to.row {
		own := rows[e.from.row].start - 12
		points = []point{points[0], {X: leave, Y: own}, {X: side, Y: own}, {X: side, Y: over}}
	}
	label := point{X: (points[len(points)-1].X + enter) / 2, Y: over}
	plus := point{X: label.X - widest(l.reader.lineLabel(e.line, true), smallFont)/2 - l.room*2/3, Y: over}
	points = append(points, point{X: enter, Y: over}, point{X: enter, Y: to.Y})
	l.routes = append(l.routes, route{e.line, points, label, plus})
}
