package graph

import "github.com/flowledger/flowledger/model"

// Node is what every node has, with its links. What only its type has is in Spec.
type Node struct {
	ID, Name    string
	Type        model.NodeType
	Join, Split model.Gate
	Each        *model.Each
	Bounds      *model.Box
	// Spec is a *Task for a task, a *Timer for a timer, and so on. It is nil only if the type is unknown.
	Spec Spec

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
	// Listens means that it is live as long as the body that holds it is.
	Listens bool
	// Chooses holds the tasks whose executors, deadline or count are chosen here.
	Chooses []*Node

	// written is the node as it stands in the model.
	written *model.Node
}

func newNode(written *model.Node, index int, parent *Node) *Node {
	n := &Node{
		ID: written.ID, Name: written.Name, Type: written.Type, Join: written.Join, Split: written.Split,
		Each: written.Each, Bounds: written.Bounds, Listens: written.Listens,
		Index: index, Parent: parent, written: written,
	}
	if t, known := nodeTypes[n.Type]; known {
		n.Spec = t.read(written)
	}
	return n
}

// Interrupts reports whether an attached or listening node cancels what it watches.
func (n *Node) Interrupts() bool { return unlessFalse(n.written.Interrupting) }

// Watches reports whether the node is attached or listening, and so not entered by a line.
func (n *Node) Watches() bool { return n.Host != nil || n.Listens }

func (n *Node) canWatch() bool { return nodeTypes[n.Type].watches }

// canGive reports whether a node may end with an outcome.
func (n *Node) canGive(outcome model.Outcome) bool {
	return outcome == "" || n.Spec != nil && n.Spec.gives(n, outcome)
}

// unlessFalse reads a key whose default is true.
func unlessFalse(key *bool) bool { return key == nil || *key }
