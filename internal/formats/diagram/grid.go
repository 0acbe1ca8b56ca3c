package diagram

import (
	"cmp"
	"slices"

	"github.com/flowledger/flowledger/aggregates/graph"
)

// cell is a node's place in its body's grid. Attached nodes share their host's.
type cell struct {
	node        *graph.Node
	column, row int
	in, out     []*edge
	state       visit
}

type visit int

const (
	unseen visit = iota
	entered
	left
)

// edge is a line in the grid. One that leads forward has a row to itself from
// its source to its target, so it never crosses a node.
type edge struct {
	line     *graph.Line
	from, to *cell
	row      int
	back     bool
	// track is which of the ways over its target's row a backward edge takes.
	track int
}

type grid struct {
	// cells is in order of column.
	cells         []*cell
	columns, rows int
}

// isOnBorder reports whether a node is drawn on the edge of its host.
func isOnBorder(n *graph.Node) bool { return n.Host != nil && n.Host.Host == nil }

func newGrid(body *graph.Body) grid {
	cells := map[*graph.Node]*cell{}
	var roots, others []*cell
	for _, n := range body.Nodes {
		if !isOnBorder(n) {
			cells[n] = &cell{node: n}
			if n == body.Start {
				roots = slices.Insert(roots, 0, cells[n])
			} else if len(n.In) == 0 {
				roots = append(roots, cells[n])
			} else {
				others = append(others, cells[n])
			}
		}
	}
	cellOf := func(n *graph.Node) *cell { return cmp.Or(cells[n], cells[n.Host]) }
	for _, n := range body.Nodes {
		for _, line := range n.Out {
			e := &edge{line: line, from: cellOf(n), to: cellOf(line.To)}
			e.from.out, e.to.in = append(e.from.out, e), append(e.to.in, e)
		}
	}
	var g grid
	g.assignColumns(append(roots, others...))
	g.assignRows()
	return g
}

const fromAttached = 2

// sideways orders a node's lines: the normal ones, the other outcomes, then its attached nodes'.
func (e *edge) sideways() int {
	switch {
	case e.line.From != e.from.node:
		return fromAttached
	case e.line.On != "":
		return 1
	}
	return 0
}

func (g *grid) assignColumns(cells []*cell) {
	var finished []*cell
	var search func(c *cell)
	search = func(c *cell) {
		c.state = entered
		slices.SortStableFunc(c.out, func(a, b *edge) int { return a.sideways() - b.sideways() })
		for _, e := range c.out {
			e.back = e.to.state == entered
			if e.to.state == unseen {
				search(e.to)
			}
		}
		c.state = left
		finished = append(finished, c)
	}
	for _, c := range cells {
		if c.state == unseen {
			search(c)
		}
	}
	for _, c := range slices.Backward(finished) {
		g.columns = max(g.columns, c.column+1)
		for _, e := range c.out {
			if !e.back {
				e.to.column = max(e.to.column, c.column+1)
			}
		}
	}
	slices.SortStableFunc(cells, func(a, b *cell) int { return a.column - b.column })
	g.cells = cells
}

func (g *grid) assignRows() {
	// freeFrom gives, for each row, the first column that nothing has taken.
	var freeFrom []int
	take := func(row, from, to int) int {
		for row < len(freeFrom) && freeFrom[row] > from {
			row++
		}
		for row >= len(freeFrom) {
			freeFrom = append(freeFrom, 0)
		}
		freeFrom[row] = to + 1
		return row
	}
	for rest := g.cells; len(rest) > 0; {
		count := 1
		for count < len(rest) && rest[count].column == rest[0].column {
			count++
		}
		// Every node of the column goes straight on before any branches into a free row.
		var branches []*edge
		for _, c := range rest[:count] {
			c.row = len(freeFrom)
			if c.column == 0 {
				take(c.row, 0, 0)
			}
			for _, e := range c.in {
				if !e.back {
					c.row = min(c.row, e.row)
				}
			}
			forward := slices.DeleteFunc(slices.Clone(c.out), func(e *edge) bool { return e.back })
			if len(forward) > 0 && forward[0].sideways() != fromAttached {
				forward[0].row = take(c.row, c.column+1, forward[0].to.column)
				forward = forward[1:]
			}
			branches = append(branches, forward...)
		}
		for i, e := range branches {
			above := e.from.row
			if i > 0 && branches[i-1].from == e.from {
				above = branches[i-1].row
			}
			// An inner branch goes between its own line and an outer one, which it would otherwise cross.
			if above+1 < len(freeFrom) && freeFrom[above+1] > e.from.column+1 {
				freeFrom = slices.Insert(freeFrom, above+1, 0)
				g.makeRoomBelow(above)
			}
			e.row = take(above+1, e.from.column+1, e.to.column)
		}
		rest = rest[count:]
	}
	g.rows = len(freeFrom)
}

func (g *grid) makeRoomBelow(row int) {
	for _, c := range g.cells {
		if c.row > row {
			c.row++
		}
		for _, e := range c.out {
			if e.row > row {
				e.row++
			}
		}
	}
}

// maxTracks bounds the backward edges that run side by side over one row.
const maxTracks = 8

// assignTracks gives the number of tracks over each row. Short loops lie inside long ones.
func (g *grid) assignTracks() []int {
	reach := make([][]int, g.rows) // the last column on each track
	for _, c := range g.cells {
		for _, e := range slices.Backward(c.out) {
			if !e.back {
				continue
			}
			tracks := &reach[e.to.row]
			for i, last := range *tracks {
				if last > e.to.column || last == c.column {
					e.track = min(i+1, maxTracks-1)
				}
			}
			if e.track == len(*tracks) {
				*tracks = append(*tracks, 0)
			}
			(*tracks)[e.track] = c.column
		}
	}
	counts := make([]int, g.rows)
	for row, tracks := range reach {
		counts[row] = len(tracks)
	}
	return counts
}
