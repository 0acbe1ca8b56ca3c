package graph

import (
	"slices"
)

// Standing is where the tokens are in one run of a body.
type Standing struct {
	Running []*Node
	// Lines hold the tokens that have yet to enter a node.
	Lines []*Line
}

// Hopeless gives a line on which a join waits in vain, if every run from some standing gets stuck, and otherwise nil.
// Like the deadlock check, it errs towards nil.
func (g *Graph) Hopeless(body *Body, from Standing) *Line {
	d := newDeadlocks(&validator{g: g})
	for _, n := range slices.Backward(g.Nodes) {
		if n.Body != nil {
			d.summaries[n.Index] = d.summarize(n.Body)
		}
	}
	entries := slices.Clone(from.Running)
	for _, line := range from.Lines {
		entries = append(entries, line.To)
	}
	net := d.newNet(body, entries)
	if !net.canBlock() {
		return nil
	}
	net.standing = &from
	if found := d.searchAsNeeded(net); found.doomed && len(found.stuck) > 0 {
		return found.stuck[0].missing
	}
	return nil
}

func (t *net) markingOf(standing Standing) (m marking) {
	for _, n := range standing.Running {
		m = t.put(m, t.place(n, running))
	}
	for _, line := range standing.Lines {
		m = t.put(m, t.targets[line])
	}
	return t.charge(m, t.body.Listeners)
}
