package flow

import (
	"cmp"
	"slices"

	"github.com/flowledger/flowledger/model"
)

// Departments is a candidate rule for the members of these departments, and of those below them.
func Departments(ids ...string) model.Rule { return model.Rule{DepartmentIDs: ids} }

// SkipRepeated makes each task in the step count the approval of someone who has already given one.
func (s Step) SkipRepeated() Step {
	return s.eachTask(func(task *model.Node) { task.IfRepeated = model.RepeatedSkip })
}

// IfStarter says what each task in the step does when its rule names the starter.
func (s Step) IfStarter(then model.IfStarter) Step {
	return s.eachTask(func(task *model.Node) { task.IfStarter = then })
}

// DistinctFrom keeps whoever decided at these tasks from acting on any task in the step.
func (s Step) DistinctFrom(tasks ...string) Step {
	return s.eachTask(func(task *model.Node) { task.DistinctFrom = slices.Concat(task.DistinctFrom, tasks) })
}

// Remind makes each task in the step that has no reminder yet remind whoever has not acted, at this interval and at
// most so many times. Zero times is no limit.
func (s Step) Remind(every model.Duration, times int) Step {
	return s.eachTask(
		func(task *model.Node) { task.Remind = cmp.Or(task.Remind, &model.Remind{Every: every, Times: times}) },
	)
}

// Calendar makes each deadline, reminder and timer in the step that has no calendar yet count the working time of
// this one.
func (s Step) Calendar(id string) Step {
	return s.eachNode(func(node *model.Node) {
		if node.Type == model.Timer && node.Cron == "" {
			node.Calendar = cmp.Or(node.Calendar, id)
		}
		if node.Remind != nil {
			remind := *node.Remind
			remind.Calendar = cmp.Or(remind.Calendar, id)
			node.Remind = &remind
		}
		if node.Deadline != nil {
			deadline := *node.Deadline
			deadline.Calendar = cmp.Or(deadline.Calendar, id)
			node.Deadline = &deadline
		}
	})
}

func (s Step) eachTask(change func(*model.Node)) Step {
	return s.eachNode(func(node *model.Node) {
		if node.Type == model.Task {
			change(node)
		}
	})
}

func (s Step) eachNode(change func(*model.Node)) Step {
	return Step{func(b *builder, loose []model.Line) []model.Line {
		first := len(b.Model.Nodes)
		loose = s.build(b, loose)
		for i := first; i < len(b.Model.Nodes); i++ {
			change(&b.Model.Nodes[i])
		}
		return loose
	}}
}
