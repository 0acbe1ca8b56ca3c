// Package flow builds workflow definitions in Go.
//
// The result is a model like any other, and is validated when it is
// registered. For what the builder has no word for, pass a [model.Node] to
// [Node], or change [Definition.Model].
package flow

import (
	"strconv"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

// Definition is a model together with the handlers of its services.
type Definition struct {
	Model model.Model
	// Handlers holds the handler of each job type.
	Handlers map[string]api.JobHandler
}

// Define makes a definition that runs the steps in order. The same steps always
// give the same model. The ids "start" and "end", and those of the form "if:1",
// "merge:1" and "parallel:1", are the builder's own.
func Define(id string, steps ...Step) Definition {
	b := &builder{
		Definition: Definition{Model: model.Model{ID: id}, Handlers: map[string]api.JobHandler{}},
		lineIDs:    map[string]int{},
	}
	start := b.add(model.Node{ID: "start", Type: model.Start}, nil)
	b.add(model.Node{ID: "end", Type: model.End}, Sequence(steps...).build(b, start))
	return b.Definition
}

type builder struct {
	Definition
	gateways int
	lineIDs  map[string]int
}

// add leads the loose lines to a new node, and gives the loose line that leaves it.
func (b *builder) add(node model.Node, loose []model.Line) []model.Line {
	b.Model.Nodes = append(b.Model.Nodes, node)
	for _, line := range loose {
		line.To, line.ID = node.ID, line.From+"-"+node.ID
		b.lineIDs[line.ID]++
		if b.lineIDs[line.ID] > 1 {
			line.ID += ":" + strconv.Itoa(b.lineIDs[line.ID])
		}
		b.Model.Lines = append(b.Model.Lines, line)
	}
	return []model.Line{{From: node.ID}}
}

func (b *builder) gatewayID(kind string) string {
	b.gateways++
	return kind + ":" + strconv.Itoa(b.gateways)
}
