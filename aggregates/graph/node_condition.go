package graph

import (
	"slices"

	"github.com/flowledger/flowledger/model"
)

// Condition waits until an expression holds.
type Condition struct {
	defaults
	When model.Expression
}

var conditionType = nodeType{
	keys:    "when",
	read:    func(n *model.Node) Spec { return &Condition{When: n.When} },
	watches: true,
	setsOff: waits,
}

func (c *Condition) expressions(visit visitor) { visit.optional("when", c.When) }

func (c *Condition) check(s subject, _ *Node) {
	s.require("when", c.When != "", "the condition that it waits for")
}

// HasConditions reports whether any node is a condition.
func (g *Graph) HasConditions() bool { return g.hasConditions }

// Waits reports whether the node is a timer, a message or a condition: one that can race, and has a visit while it
// watches.
func (n *Node) Waits() bool { return slices.Contains(waits, n.Type) }
