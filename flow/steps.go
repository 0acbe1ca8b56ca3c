package flow

import (
	"slices"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

// Step is a part of a workflow, with one way in and one way out. The zero Step does nothing.
type Step struct {
	add func(b *builder, loose []model.Line) []model.Line
}

func (s Step) build(b *builder, loose []model.Line) []model.Line {
	if s.add == nil {
		return loose
	}
	return s.add(b, loose)
}

// Node is any node of the model format.
func Node(node model.Node) Step {
	return Step{func(b *builder, loose []model.Line) []model.Line { return b.add(node, loose) }}
}

// Task waits until one of the candidates approves. A rejection ends the instance as rejected.
func Task(id string, candidates ...model.Rule) Step {
	return Node(model.Node{ID: id, Type: model.Task, Candidate: candidates})
}

// Users is a candidate rule for these users.
func Users(ids ...string) model.Rule { return model.Rule{UserIDs: ids} }

// Groups is a candidate rule for the members of these groups.
func Groups(ids ...string) model.Rule { return model.Rule{GroupIDs: ids} }

// Service offers a job with these inputs to the handler, or with a nil handler
// to workers elsewhere. The job's type is "DEFINITION.ID", so that two
// definitions can use one id for different work.
func Service(id string, inputs map[string]model.Expression, handler api.JobHandler) Step {
	return Step{func(b *builder, loose []model.Line) []model.Line {
		job := b.Model.ID + "." + id
		if handler != nil {
			b.Handlers[job] = handler
		}
		return b.add(model.Node{ID: id, Type: model.Service, Job: job, Inputs: inputs}, loose)
	}}
}

// Backoff makes each service and request in the step that has no pause yet wait this long after a failed attempt.
func (s Step) Backoff(pause model.Duration) Step {
	return s.eachNode(func(node *model.Node) {
		if (node.Type == model.Service || node.Type == model.HTTP) && node.Backoff == "" {
			node.Backoff = pause
		}
	})
}

// Call runs another definition, which must be usable as an activity, and waits
// for it. Inputs set the child's variables, and outputs the caller's from the child's.
func Call(id, definitionID string, inputs, outputs map[string]model.Expression) Step {
	return Node(model.Node{ID: id, Type: model.Call, DefinitionID: definitionID, Inputs: inputs, Outputs: outputs})
}

// Sequence runs the steps one after another.
func Sequence(steps ...Step) Step {
	return Step{func(b *builder, loose []model.Line) []model.Line {
		for _, step := range steps {
			loose = step.build(b, loose)
		}
		return loose
	}}
}

// Parallel runs the branches side by side, and waits for all of them.
func Parallel(branches ...Step) Step {
	if len(branches) < 2 {
		return Sequence(branches...)
	}
	return Step{func(b *builder, loose []model.Line) []model.Line {
		id := b.gatewayID("parallel")
		fork := b.add(model.Node{ID: id, Type: model.Gateway, Split: model.And}, loose)
		var ends []model.Line
		for _, branch := range branches {
			end := branch.build(b, fork)
			if len(end) > 1 {
				// Only one of these gets a token, and the join would wait for them all.
				end = b.add(model.Node{ID: b.gatewayID("merge"), Type: model.Gateway}, end)
			}
			ends = append(ends, end...)
		}
		return b.add(model.Node{ID: id + ":join", Type: model.Gateway, Join: model.And}, ends)
	}}
}

// If runs then when the condition holds, and otherwise the remaining steps, in order.
func If(condition model.Expression, then Step, otherwise ...Step) Step {
	return Step{func(b *builder, loose []model.Line) []model.Line {
		id := b.gatewayID("if")
		b.add(model.Node{ID: id, Type: model.Gateway}, loose)
		return slices.Concat(then.build(b, []model.Line{{From: id, Condition: condition}}),
			Sequence(otherwise...).build(b, []model.Line{{From: id, Default: true}}))
	}}
}
