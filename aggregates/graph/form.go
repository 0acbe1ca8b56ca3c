package graph

import (
	"encoding/json"

	"github.com/flowledger/flowledger/model"
)

// Form is what a node's work items ask for, or nil, and its size as JSON. At the start it is the model's inputs.
// The node may be nil.
func (g *Graph) Form(n *Node) (form *model.Form, bytes int) {
	if n == nil {
		return nil, 0
	}
	switch spec := n.Spec.(type) {
	case *Start:
		return &model.Form{Fields: g.Model.Inputs}, g.inputBytes
	case *Task:
		return spec.Form, spec.formBytes
	}
	return nil, 0
}

// Declarations gives each input, output and form field that has one of the names.
func (g *Graph) Declarations(named func(string) bool) (fields []model.Field) {
	add := func(list []model.Field) {
		for _, field := range list {
			if named(field.Name) {
				fields = append(fields, field)
			}
		}
	}
	add(g.Model.Inputs)
	add(g.Model.Outputs)
	for _, n := range g.Nodes {
		if task := n.Task(); task != nil && task.Form != nil {
			add(task.Form.Fields)
		}
	}
	return fields
}

func jsonBytes[T *model.Form | []model.Field](part T) int {
	if part == nil {
		return 0
	}
	data, _ := json.Marshal(part) // What does not encode is never stored, and so never in an answer.
	return len(data)
}
