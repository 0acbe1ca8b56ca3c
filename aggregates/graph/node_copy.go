package graph

import "github.com/flowledger/flowledger/model"

// CopyTo lets people follow the instance, tells them so, and goes on.
type CopyTo struct {
	defaults
	CC model.Rules
}

var copyType = nodeType{keys: "cc", read: func(n *model.Node) Spec { return &CopyTo{CC: n.CC} }}

func (c *CopyTo) expressions(visit visitor) { visit.rules("cc", c.CC) }

func (c *CopyTo) check(s subject, _ *Node) {
	s.require("cc", len(c.CC) > 0, "the people who get a copy")
	s.rules("cc", c.CC, false)
}
