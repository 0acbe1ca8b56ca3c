package graph

import (
	"slices"

	"github.com/flowledger/flowledger/model"
)

// NodeSet is a set of one graph's nodes. The zero NodeSet is empty.
type NodeSet struct{ bits []uint64 }

// Has reports whether the node is in the set.
func (s NodeSet) Has(n *Node) bool {
	return n != nil && n.Index/64 < len(s.bits) && s.bits[n.Index/64]&(1<<(n.Index%64)) != 0
}

func (g *Graph) newSet() NodeSet { return NodeSet{make([]uint64, (len(g.Nodes)+63)/64)} }

// add reports whether the node is new.
func (s NodeSet) add(n *Node) bool {
	if s.Has(n) {
		return false
	}
	s.bits[n.Index/64] |= 1 << (n.Index % 64)
	return true
}

// Upstream gives the nodes of the join's body from which a token can reach one
// of these incoming lines without passing through the join. A host leads to its
// attached nodes. The join itself is not in the set.
//
// A parallel branch does not count for coming round a loop: it could do so only
// through an "and" join that waits for this one. Nor does a "first" join cancel
// what belongs to the next round of a loop around it.
//
// It also says how many links it followed.
func (g *Graph) Upstream(join *Node, lines []*Line) (set NodeSet, work int) {
	set = g.newSet()
	var ahead NodeSet
	var visit func(n *Node)
	visit = func(n *Node) {
		work++
		if n == nil || n == join || n.Join == model.And && ahead.Has(n) || !set.add(n) {
			return
		}
		visit(n.Host)
		for _, line := range n.In {
			if line.Loop && join.Join == model.First && g.dominators.dominates(n.Index, join.Index) {
				continue
			}
			if line.Loop && ahead.bits == nil {
				ahead = g.newSet()
				work += ahead.addAhead(join)
			}
			visit(line.From)
		}
	}
	for _, line := range lines {
		visit(line.From)
	}
	return set, work
}

// addAhead adds what follows a node without going round a loop, and gives the number of links followed.
func (s NodeSet) addAhead(n *Node) (work int) {
	for _, line := range n.Out {
		work++
		if !line.Loop && s.add(line.To) {
			work += s.addAhead(line.To)
		}
	}
	return work
}

// Downstream gives every node, at any depth, that a token can still reach from
// these lines out of a node without passing through that node again: into
// scopes, to attached and listening nodes, and out through the end of the
// scopes around it.
func (g *Graph) Downstream(from *Node, lines []*Line) NodeSet {
	w := forward{seen: g.newSet(), avoid: from, ends: len(lines) == 0}
	for inner := from; ; inner = inner.Parent {
		w.level = inner.Parent
		w.follow(lines)
		if inner != from {
			w.visit(inner.Attached...)
		}
		if inner.Parent == nil {
			w.visit(g.Top.Listeners...)
			return w.seen
		}
		w.visit(inner.Parent.Body.Listeners...)
		lines = nil
		if w.ends {
			lines, w.ends = inner.Parent.Out, inner.Parent.mayEndToken()
		}
	}
}

// forward is a search along the lines.
type forward struct {
	seen  NodeSet
	avoid *Node
	// ends says that a token can end directly inside the scope level.
	level *Node
	ends  bool
}

func (w *forward) follow(lines []*Line) {
	for _, line := range lines {
		w.visit(line.To)
	}
}

func (w *forward) visit(nodes ...*Node) {
	for _, n := range nodes {
		if n == w.avoid || !w.seen.add(n) {
			continue
		}
		if n.Parent == w.level && n.mayEndToken() {
			w.ends = true
		}
		w.visit(n.Body.roots()...)
		w.visit(n.Attached...)
		w.follow(n.Out)
	}
}

// goesOn reports whether the node has a line for its normal outcome.
func (n *Node) goesOn() bool { return n.hasLine("") }

func (n *Node) hasLine(outcome model.Outcome) bool {
	return slices.ContainsFunc(n.Out, func(line *Line) bool { return line.On == outcome })
}

// mayEndToken counts scopes and calls in, which can give an outcome that has no line.
func (n *Node) mayEndToken() bool {
	return !n.goesOn() || n.Type == model.Scope || n.Type == model.Call
}
