package foreign

import "github.com/flowledger/flowledger/model"

// Body is the inside of a model or a scope, being built.
type Body struct {
	draft *Draft
	Nodes []*model.Node
	Lines []model.Line
	// Exits are the outcomes with which its ends leave it.
	Exits []model.Outcome
	exits map[model.Outcome]bool
}

// NewBody starts an empty body.
func (d *Draft) NewBody() *Body { return &Body{draft: d, exits: map[model.Outcome]bool{}} }

// Add adds a node that stands on a line of the file.
func (b *Body) Add(node model.Node, line int) *model.Node {
	b.draft.Places.Nodes[node.ID] = line
	b.Nodes = append(b.Nodes, &node)
	return &node
}

// Helper adds a node that the file does not have, named after the node that needs it.
func (b *Body) Helper(of, role string, node model.Node) *model.Node {
	node.ID = b.draft.NewID(of + ":" + role)
	return b.Add(node, b.draft.Places.Nodes[of])
}

// Connect adds a line. Without an id it gets one, and without a place that of its source.
func (b *Body) Connect(line model.Line, place int) string {
	if line.ID == "" {
		line.ID = b.draft.NewID(line.From + "-" + line.To)
	}
	if place == 0 {
		place = b.draft.Places.Nodes[line.From]
	}
	b.draft.Places.Lines[line.ID] = place
	b.Lines = append(b.Lines, line)
	return line.ID
}

// Link adds a plain line.
func (b *Body) Link(from, to *model.Node) { b.Connect(model.Line{From: from.ID, To: to.ID}, 0) }

// Exit makes an end clear the body and give an outcome, which may be empty.
func (b *Body) Exit(end *model.Node, outcome model.Outcome) {
	end.Type, end.Terminate, end.Outcome = model.End, true, outcome
	if outcome != "" && !b.exits[outcome] {
		b.exits[outcome] = true
		b.Exits = append(b.Exits, outcome)
	}
}

// Unwind makes the body exit as soon as one of its scopes gives an outcome.
// That is how an end deep inside reaches further than its own scope.
func (b *Body) Unwind(scope *model.Node, on, with model.Outcome) {
	end := b.Helper(scope.ID, "exit", model.Node{})
	b.Exit(end, with)
	b.Connect(model.Line{From: scope.ID, To: end.ID, On: on}, 0)
}

// Contents gives the finished nodes and lines.
func (b *Body) Contents() ([]model.Node, []model.Line) {
	nodes := make([]model.Node, len(b.Nodes))
	for i, node := range b.Nodes {
		nodes[i] = *node
	}
	return nodes, append([]model.Line{}, b.Lines...)
}
