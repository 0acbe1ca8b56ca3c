package graph

import (
	"slices"

	"github.com/flowledger/flowledger/model"
)

// Compensate undoes the work of its scope, or of Target.
type Compensate struct {
	defaults
	Target string
}

var compensateType = nodeType{
	keys:    "target",
	read:    func(n *model.Node) Spec { return &Compensate{Target: n.Target} },
	setsOff: waits,
}

func (c *Compensate) check(s subject, _ *Node) {
	target := s.v.g.nodes[c.Target]
	switch {
	case c.Target == "":
	case target == nil:
		s.fail("unknown_node", "target is %.130q, but there is no such node; name a service, http, call or scope", c.Target)
	case !target.mayBeUndone():
		s.warn("unused_key", `target is %.130q, which has no work to undo; give it "undo", or name another node`, c.Target)
	}
}

func (n *Node) mayBeUndone() bool {
	return n.Undo() != nil || n.waitsForChild() || n.Body != nil && slices.ContainsFunc(n.Body.Nodes, (*Node).mayBeUndone)
}

// Within reports whether the node is another, or lies inside it at any depth.
func (n *Node) Within(other *Node) bool {
	return n != nil && (n == other || n.Parent.Within(other))
}
