package design

import (
	"slices"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

// Remove takes a step out and heals the line. A split or its join goes with all the branches between them. So does
// whatever only the step led to, such as the steps after its reject line.
func Remove(m *model.Model, id string) (*model.Model, error) {
	return reshape(m, func(m *model.Model) error {
		b, err := bodyWithStep(m, id)
		if err != nil {
			return err
		}
		node := b.node(id)
		isOtherEnd := func(other model.Node) bool { return other.Type == model.End && other.ID != id }
		if node.Type == model.Start || node.Type == model.End && !slices.ContainsFunc(*b.nodes, isOtherEnd) {
			return api.InvalidRequest.Errorf("a workflow needs its start and an end; remove the steps between them instead")
		}
		if node.Type == model.Gateway && len(b.onward(id)) < 2 && b.splitOf(id) != "" {
			id = b.splitOf(id)
		}
		b.pruning(func() {
			if b.node(id).Type == model.Gateway && len(b.onward(id)) > 1 {
				b.removeBranches(id)
			} else {
				b.removeStep(id)
			}
		})
		return nil
	})
}

// removeBranches keeps one way on: to where the branches met, or else the default.
func (b body) removeBranches(split string) {
	join, branches := b.joinOf(split), b.onward(split)
	kept := branches[max(slices.IndexFunc(branches, func(line *model.Line) bool { return line.Default }), 0)]
	b.pruning(func() {
		if join != "" && kept.To != join {
			b.lead(kept, split, join)
		}
		keptID := graph.LineID(kept)
		b.dropLines(func(line model.Line) bool { return line.From == split && graph.LineID(&line) != keptID })
	})
	b.dissolve(split, join)
}

// dissolve removes a split that has one branch left, and its join if that then joins nothing.
func (b body) dissolve(split, join string) {
	last := b.onward(split)[0]
	last.Condition, last.Default = "", false
	b.node(split).Split = ""
	if b.node(split).Type == model.Gateway {
		last.Name = ""
		b.removeStep(split)
	}
	if node := b.node(join); node != nil && len(b.into(join)) == 1 {
		node.Join = ""
		if node.Type == model.Gateway {
			b.removeStep(join)
		}
	}
}

func (b body) removeStep(id string) {
	b.dropLines(func(line model.Line) bool { return line.From == id && !isNormal(&line) })
	node, onward, into := b.node(id), b.onward(id), b.into(id)
	var next *model.Node
	if len(onward) > 0 {
		next = b.node(onward[0].To)
	}
	joins := func(n *model.Node) bool { return n != nil && n.Join != "" && n.Join != model.Xor }
	// What it did for the paths must still be done.
	if len(onward) > 1 || len(into) > 1 && (joins(node) || joins(next)) {
		*node = model.Node{ID: id, Type: model.Gateway, Join: node.Join, Split: node.Split}
		b.dropNodes(func(other model.Node) bool { return other.AttachedTo == id })
		return
	}
	if next != nil && next.ID != id {
		for _, line := range into {
			if line.From != next.ID {
				b.lead(line, line.From, next.ID)
			}
		}
		if b.model.WithdrawUntil == id {
			b.model.WithdrawUntil = next.ID
		}
	}
	b.dropNodes(func(other model.Node) bool { return other.ID == id || other.AttachedTo == id })
}

// RemoveLine takes out a line, with the steps that only it led to. The last branch of a split becomes the plain way.
func RemoveLine(m *model.Model, id string) (*model.Model, error) {
	return reshape(m, func(m *model.Model) error {
		b, err := bodyWithLine(m, id)
		if err != nil {
			return err
		}
		line := *b.line(id)
		isBranch := isNormal(&line) && b.node(line.From) != nil && b.node(line.To) != nil
		branches, join := len(b.onward(line.From)), b.joinOf(line.From)
		switch {
		case isBranch && branches == 1:
			return api.InvalidRequest.Errorf("this line is the only way on; remove a step, or lead the line elsewhere")
		case isBranch && branches > 2 && line.Default:
			return api.InvalidRequest.Errorf("this branch is taken when no other is, so it stays; remove its steps instead")
		}
		b.pruning(func() { b.dropLines(func(other model.Line) bool { return graph.LineID(&other) == id }) })
		if isBranch && branches == 2 {
			b.dissolve(line.From, join)
		}
		return nil
	})
}

// pruning makes a change, and drops the nodes that it cuts off. Those that were cut off before it stay.
func (b body) pruning(change func()) {
	cutOff := map[string]bool{}
	for _, id := range b.reachable() {
		cutOff[id] = true
	}
	change()
	for _, id := range b.reachable() {
		delete(cutOff, id)
	}
	b.dropNodes(func(node model.Node) bool { return cutOff[node.ID] })
}

func (b body) dropLines(goes func(model.Line) bool) { *b.lines = slices.DeleteFunc(*b.lines, goes) }

func (b body) dropNodes(goes func(model.Node) bool) {
	gone := map[string]bool{}
	for _, node := range *b.nodes {
		if goes(node) {
			for inner := range (&model.Model{Nodes: []model.Node{node}}).AllNodes() {
				gone[inner.ID] = true
			}
		}
	}
	*b.nodes = slices.DeleteFunc(*b.nodes, goes)
	b.dropLines(func(line model.Line) bool { return gone[line.From] || gone[line.To] })
	forget(b.model, func(id string) bool { return gone[id] })
}

// forget takes steps out of the lists that name them. Where a step made a choice for another, or is undone by one,
// only the designer can say what should happen now, so that is left for validation to point at.
func forget(m *model.Model, isGone func(id string) bool) {
	if isGone(m.WithdrawUntil) {
		m.WithdrawUntil = ""
	}
	for node := range m.AllNodes() {
		node.DistinctFrom = slices.DeleteFunc(node.DistinctFrom, isGone)
	}
	for _, declared := range declarations(m) {
		if audience := declared.field.VisibleTo; audience != nil {
			*audience = slices.DeleteFunc(*audience, isGone)
		}
	}
}
