// Package graph compiles a model into the linked form that the engine runs,
// and finds what is wrong with it.
package graph

import (
	"github.com/flowledger/flowledger/aggregates/expression"
	"github.com/flowledger/flowledger/model"
)

// Graph is a compiled model. It never changes, so it is safe to share.
type Graph struct {
	Model *model.Model
	// Top is the model's own level.
	Top *Body
	// Nodes holds every node in file order. Of several with one id, only the first counts.
	Nodes []*Node

	dominators dominators
	nodes      map[string]*Node
	lines      map[string]*Line
	programs   map[model.Expression]compiled
}

// Body is the inside of a model or a scope.
type Body struct {
	// Start is nil only in an invalid model.
	Start *Node
	Nodes []*Node
	// Listeners are the nodes that are live as long as the body is.
	Listeners []*Node
}

// Node is a node with its links.
type Node struct {
	*model.Node
	// Index is its place in Graph.Nodes.
	Index int
	// Parent is the scope that holds it, or nil at the top.
	Parent *Node
	// Body is set for a scope.
	Body *Body
	// In and Out are in file order.
	In, Out []*Line
	// Host is the node that it is attached to, and Attached the reverse.
	Host     *Node
	Attached []*Node
	// Chooses holds the tasks whose executors, deadline or count are chosen here.
	Chooses []*Node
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

// Interrupts reports whether an attached or listening node cancels what it watches.
func (n *Node) Interrupts() bool { return n.Interrupting == nil || *n.Interrupting }

// Watches reports whether the node is attached or listening, and so not entered by a line.
func (n *Node) Watches() bool { return n.Host != nil || n.Listens }
