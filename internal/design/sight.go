package design

import (
	"slices"

	"github.com/flowledger/flowledger/model"
)

// Sight is what the people of a task can do with an input.
type Sight string

// The sights.
const (
	Hidden  Sight = "hidden"
	Sees    Sight = "sees"
	Changes Sight = "changes"
)

// SightOf says what a task's people can do with an input.
func SightOf(task *model.Node, input model.Field) Sight {
	switch {
	case task.Form != nil && slices.Contains(task.Form.Edit, input.Name):
		return Changes
	case input.VisibleTo == nil || slices.Contains(*input.VisibleTo, task.ID):
		return Sees
	}
	return Hidden
}

// SetSight is for use within a [Change], on a task and an input of that model. Hiding an input that everyone saw keeps
// it for the other steps that there are now.
func SetSight(m *model.Model, task *model.Node, input *model.Field, sight Sight) {
	if task.Form == nil {
		task.Form = &model.Form{}
	}
	task.Form.Edit = including(task.Form.Edit, input.Name, sight == Changes)
	dropEmptyForm(task)
	if input.VisibleTo == nil && sight == Hidden {
		input.VisibleTo = model.ListOf[string]()
		for _, viewer := range Viewers(m) {
			*input.VisibleTo = append(*input.VisibleTo, viewer.ID)
		}
	}
	if input.VisibleTo != nil {
		*input.VisibleTo = including(*input.VisibleTo, task.ID, sight != Hidden)
	}
}

// Viewers are the steps to whose people a field can be kept.
func Viewers(m *model.Model) (steps []*model.Node) {
	for node := range m.AllNodes() {
		if node.Type == model.Task || node.Type == model.Call {
			steps = append(steps, node)
		}
	}
	return steps
}

func including(list []string, member string, wanted bool) []string {
	if !wanted {
		return slices.DeleteFunc(list, func(other string) bool { return other == member })
	}
	if slices.Contains(list, member) {
		return list
	}
	return append(list, member)
}

func dropEmptyForm(task *model.Node) {
	if form := task.Form; form != nil && form.URL+form.Key == "" && len(form.Fields)+len(form.Edit)+len(form.Checks) == 0 {
		task.Form = nil
	}
}
