package graph

import (
	"encoding/json"

	"github.com/flowledger/flowledger/aggregates/form"
	"github.com/flowledger/flowledger/model"
)

// Form is what a node's work items ask for, or nil, and its size as JSON. At the start it is the model's inputs.
// The node may be nil.
func (g *Graph) Form(n *Node) (written *model.Form, bytes int) {
	if n == nil {
		return nil, 0
	}
	switch spec := n.Spec.(type) {
	case *Start:
		return &model.Form{Fields: g.Model.Inputs, Checks: g.Model.Checks}, g.inputBytes
	case *Task:
		return spec.Form, spec.formBytes
	}
	return nil, 0
}

// Inputs are the model's inputs and checks, compiled.
func (g *Graph) Inputs() *form.Form { return g.inputs }

var noFields = form.Compile(nil, nil, nil)

// FieldsAt is [Graph.Form] compiled, and never nil.
func (g *Graph) FieldsAt(n *Node) *form.Form {
	if n.Type == model.Start {
		return g.inputs
	}
	if task := n.Task(); task != nil && task.fields != nil {
		return task.fields
	}
	return noFields
}

// Declaring gives the forms that have a field of a name. The inputs and the outputs count as forms.
func (g *Graph) Declaring(name string) []*form.Form { return g.declaring[name] }

func (g *Graph) compileForms() {
	g.declaring = map[string][]*form.Form{}
	reads := func(source model.Expression) []string {
		g.compile("", source)
		return g.reads(source)
	}
	compile := func(fields []model.Field, checks []model.Check) *form.Form {
		compiled := form.Compile(fields, checks, reads)
		for i := range fields {
			g.declaring[fields[i].Name] = append(g.declaring[fields[i].Name], compiled)
		}
		return compiled
	}
	g.inputs = compile(g.Model.Inputs, g.Model.Checks)
	compile(g.Model.Outputs, nil)
	for _, n := range g.Nodes {
		if task := n.Task(); task != nil && task.Form != nil {
			task.fields = compile(task.Form.Fields, task.Form.Checks)
		}
	}
}

func jsonBytes[T *model.Form | []model.Field](part T) int {
	if part == nil {
		return 0
	}
	data, _ := json.Marshal(part) // What does not encode is never stored, and so never in an answer.
	return len(data)
}
