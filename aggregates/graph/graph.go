// Package graph compiles a model into the linked form that the engine runs,
// and finds what is wrong with it.
package graph

import (
	"github.com/flowledger/flowledger/aggregates/expression"
	"github.com/flowledger/flowledger/aggregates/form"
	"github.com/flowledger/flowledger/model"
)

// Graph is a compiled model. It never changes, so it is safe to share.
type Graph struct {
	Model *model.Model
	// Top is the model's own level.
	Top *Body
	// Nodes holds every node in file order. Of several with one id, only the first counts.
	Nodes []*Node

	dominators    dominators
	nodes         map[string]*Node
	lines         map[string]*Line
	programs      map[model.Expression]compiled
	inputBytes    int
	undoes        bool
	hasConditions bool
	fields        []model.Field
	audiences     map[string][]string
	// inputs are compiled, and declaring holds by name every form that has a field, the inputs and outputs included.
	inputs    *form.Form
	declaring map[string][]*form.Form
}

// Body is the inside of a model or a scope.
type Body struct {
	// Start is nil only in an invalid model.
	Start *Node
	Nodes []*Node
	// Listeners are the nodes that are live as long as the body is.
	Listeners []*Node
	// Cyclic means that a token can come to one of its nodes again and again.
	Cyclic bool
}

// Line is a line with its links.
type Line struct {
	*model.Line
	// ID is the model's, or its default.
	ID       string
	From, To *Node
	// On is empty for the normal outcome, also where the model says "approve".
	On model.Outcome
	// Loop is true if To lies on every path from the start to From.
	Loop bool
}

type compiled struct {
	program *expression.Program
	err     error
}

// Node finds a node at any depth, or gives nil.
func (g *Graph) Node(id string) *Node { return g.nodes[id] }

// Line finds a line at any depth, or gives nil.
func (g *Graph) Line(id string) *Line { return g.lines[id] }

// BodyAround is the body that holds a node.
func (g *Graph) BodyAround(n *Node) *Body {
	if n.Parent == nil {
		return g.Top
	}
	return n.Parent.Body
}
