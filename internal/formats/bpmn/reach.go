package bpmn

import (
	"errors"
	"slices"

	"github.com/flowledger/flowledger/internal/formats/foreign"
	"github.com/flowledger/flowledger/model"
)

// dropUnreached leaves out what no token can come to, which the other engines
// accept and a model must not have.
func (b *body) dropUnreached() {
	next := make(map[string][]string, len(b.Nodes))
	for _, line := range b.Lines {
		next[line.From] = append(next[line.From], line.To)
	}
	var queue []string
	starts := false
	for _, node := range b.Nodes {
		starts = starts || node.Type == model.Start
		s := b.steps[node.ID]
		switch {
		case node.Type == model.Unsupported,
			node.Type == model.Start,
			node.Listens,
			s != nil && s.element.name == "startEvent":
			queue = append(queue, node.ID)
		case node.AttachedTo != "" && b.steps[node.AttachedTo] == nil:
			queue = append(queue, node.ID) // Validation names the missing host.
		case node.AttachedTo != "":
			next[node.AttachedTo] = append(next[node.AttachedTo], node.ID)
		}
	}
	if !starts || b.broken {
		return
	}
	reached := make(map[string]bool, len(b.Nodes))
	for ; len(queue) > 0; queue = queue[1:] {
		if id := queue[0]; !reached[id] {
			reached[id] = true
			queue = append(queue, next[id]...)
		}
	}
	for _, node := range b.Nodes {
		if s := b.steps[node.ID]; s != nil && !reached[s.ID] {
			b.Warn(foreign.Dropped, s.ID, s.element.line, "nothing leads to %q, so it is dropped; connect it or remove it", s.ID)
		}
	}
	// An and join would wait for a dropped flow for ever, so without it the path would change.
	for _, line := range b.Lines {
		if s := b.steps[line.To]; !reached[line.From] && reached[line.To] && s != nil && s.Join == model.And {
			b.Refuse(s.Node, errStarved)
		}
	}
	b.Nodes = slices.DeleteFunc(b.Nodes, func(node *model.Node) bool { return !reached[node.ID] })
	b.Lines = slices.DeleteFunc(b.Lines, func(line model.Line) bool { return !reached[line.From] })
}

var errStarved = errors.New(
	"the parallel gateway waits for a flow that no token can reach; connect that flow or remove it",
)
