package graph

import (
	"slices"

	"github.com/flowledger/flowledger/model"
)

// markCycles finds the bodies in which there is a way back. Unlike loop lines, it also sees a cycle that has several
// ways in.
func (g *Graph) markCycles() {
	open, closed := g.newSet(), g.newSet()
	var leadsBack func(n *Node) bool
	leadsBack = func(n *Node) bool {
		if !open.add(n) {
			return !closed.Has(n)
		}
		for _, line := range n.Out {
			if leadsBack(line.To) {
				return true
			}
		}
		if slices.ContainsFunc(n.Attached, leadsBack) {
			return true
		}
		closed.add(n)
		return false
	}
	for _, n := range g.Nodes {
		body := g.BodyAround(n)
		// What follows a listener can raise what it listens for.
		catches := n.Listens && (n.Type == model.Error || n.Type == model.Escalation)
		body.Cyclic = body.Cyclic || catches || leadsBack(n)
	}
}
