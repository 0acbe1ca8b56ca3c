package graph

import "github.com/flowledger/flowledger/model"

// Scope runs the sub-graph in its node's Body.
type Scope struct {
	Locals map[string]model.Expression
}

var scopeType = nodeType{
	keys:    "nodes lines locals",
	read:    func(n *model.Node) Spec { return &Scope{Locals: n.Locals} },
	repeats: true,
	setsOff: allWatchers,
}

func (c *Scope) expressions(visit visitor) { visit.named("locals", c.Locals) }

func (*Scope) check(s subject, n *Node) {
	depth := 0
	for ; n != nil && depth <= model.MaxDepth+1; n = n.Parent {
		depth++
	}
	if depth == model.MaxDepth+1 {
		s.misshape("too_large", "scopes nest more than %d deep; move this one into a definition of its own and call it",
			model.MaxDepth)
	}
}

func (*Scope) gives(n *Node, outcome model.Outcome) bool {
	for _, inner := range n.Body.Nodes {
		if end, isEnd := inner.Spec.(*End); isEnd && end.Outcome == outcome {
			return true
		}
	}
	return false
}
