package flow

import (
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

// Undo gives each service and request in the step that has no undo yet a job that takes its work back, when the
// instance is cancelled or rejected, or a return goes back past it. The inputs see the variables as the node left
// them. The job's type is "DEFINITION.ID:undo", and with a nil handler it is for workers elsewhere.
func (s Step) Undo(inputs map[string]model.Expression, handler api.JobHandler) Step {
	return Step{func(b *builder, loose []model.Line) []model.Line {
		return s.eachNode(func(node *model.Node) {
			if node.Undo != nil || node.Type != model.Service && node.Type != model.HTTP {
				return
			}
			node.Undo = &model.Undo{Job: b.Model.ID + "." + node.ID + ":undo", Inputs: inputs}
			if handler != nil {
				b.Handlers[node.Undo.Job] = handler
			}
		}).build(b, loose)
	}}
}

// Compensate undoes the work of the step whose id is target or, if that is empty, all work so far, and then goes on.
func Compensate(id, target string) Step {
	return Node(model.Node{ID: id, Type: model.Compensate, Target: target})
}
