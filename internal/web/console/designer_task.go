package console

import (
	"reflect"

	"github.com/flowledger/flowledger/internal/design"
	"github.com/flowledger/flowledger/model"
)

func (p *panel) drawTask(task *model.Node) {
	p.section("Who approves", func() {
		p.askPeople("candidate", &task.Candidate)
		p.askKind("mode", "How they decide", (*string)(&task.Mode), string(model.Any), []option{
			p.offer("any", "Any one of them"), p.offer("all", "Everyone"), p.offer("sequence", "Everyone, in turn"),
			p.offer("vote", "By vote"),
		})
		if task.Mode == model.Vote {
			p.askText("quorum", "Approvals needed", (*string)(&task.Quorum)).Hint = p.t(
				"A number, or a percentage. Leave it empty for more than half.")
		} else if p.wasShown("quorum") {
			task.Quorum = ""
		}
	})
	p.fold("exceptions", "Special cases", false, func() { p.askExceptions(task) })
	p.fold("deadline", "setting|Deadline", task.Deadline != nil, func() { p.askDeadline(task) })
	p.fold("reminders", "setting|Reminders", task.Remind != nil, func() { p.askReminders(task) })
	p.fold("copies", "Who gets a copy", len(task.CC) > 0, func() { p.askPeople("cc", &task.CC) })
	p.fold("sights", "What they see and may change", false, func() { p.askSights(task) })
	own := design.Form{Step: task.ID}
	p.fold("own", "What they fill in", len(own.Fields(p.m)) > 0, func() { p.listFields(own) })
}

func (p *panel) askExceptions(task *model.Node) {
	p.askChoice("ifNobody", "If there is nobody", (*string)(&task.IfNobody), []option{
		p.offer("admins", "Ask the admins"), p.offer("skip", "Skip this step"), p.offer("", "Stop, until an admin mends it"),
	})
	standing := string(task.IfStarter)
	if standing == "" && task.ExcludeStarter {
		standing = "exclude"
	}
	ifStarter := standing
	p.askChoice("ifStarter", "If it is the requester", &ifStarter, []option{
		p.offer("exclude", "Leave them out"), p.offer("manager", "Ask their manager instead"),
		p.offer("skip", "Count it as approved"), p.offer("", "Ask them like anyone else"),
	})
	if ifStarter != standing {
		task.IfStarter, task.ExcludeStarter = model.IfStarter(ifStarter), ifStarter == "exclude" || ifStarter == "manager"
		if ifStarter == "exclude" {
			task.IfStarter = ""
		}
	}
	p.askChoice("ifRepeated", "If they have approved before", (*string)(&task.IfRepeated),
		[]option{p.offer("", "Ask them again"), p.offer("skip", "Count it as approved")})
	if others := p.otherTasks(); len(others) > 0 {
		p.askTicks("distinctFrom", "Never someone who decided at", &task.DistinctFrom, others)
	}
}

// optional shows a part that a node need not have, and keeps it only if it has been given what it needs.
func optional[T any](value **T, isGiven func(T) bool, draw func(*T)) {
	var shown T
	if *value != nil {
		shown = **value
	}
	was := shown
	draw(&shown)
	switch {
	case reflect.DeepEqual(shown, was):
	case isGiven(shown):
		*value = &shown
	default:
		*value = nil
	}
}

func (p *panel) askDeadline(task *model.Node) {
	isGiven := func(d model.Deadline) bool { return d.After != "" || d.At != "" || d.ChosenAt != "" }
	optional(&task.Deadline, isGiven, func(deadline *model.Deadline) {
		switch {
		case deadline.ChosenAt != "":
			p.note(p.t("How long it may take is chosen at “%s”.", p.names.Step(deadline.ChosenAt)))
		case deadline.At != "":
			p.askFormula("deadline.at", "Until", &deadline.At)
		default:
			p.askDuration("deadline.after", "Time to decide", &deadline.After)
		}
		if !isGiven(*deadline) {
			return
		}
		p.askCalendar("deadline.calendar", &deadline.Calendar)
		p.askKind("deadline.then", "When it has passed", (*string)(&deadline.Then), string(model.ThenFlag), []option{
			p.offer("flag", "Mark it as overdue"), p.offer("escalate", "Pass it to others"),
			p.offer("approve", "Count it as approved"), p.offer("reject", "Count it as rejected"),
			p.offer("expire", "Take the line for when time runs out"),
		})
		if deadline.Then == model.ThenEscalate {
			p.askPeople("deadline.to", &deadline.To)
		} else if p.wasShown("deadline.to") {
			deadline.To = nil
		}
	})
}

func (p *panel) askReminders(task *model.Node) {
	optional(&task.Remind, func(r model.Remind) bool { return r.Every != "" }, func(remind *model.Remind) {
		p.askDuration("remind.every", "Remind them every", &remind.Every)
		if remind.Every != "" {
			p.askNumber("remind.times", "At most this many times", &remind.Times)
			p.askCalendar("remind.calendar", &remind.Calendar)
		}
	})
}

func (p *panel) askSights(task *model.Node) {
	if len(p.m.Inputs) == 0 {
		p.note(p.t("The form has no fields yet. Add some under Form."))
	}
	for i := range p.m.Inputs {
		input := &p.m.Inputs[i]
		options := []option{p.offer(string(design.Sees), "They see it"), p.offer(string(design.Hidden), "Hidden from them")}
		if input.Value == "" {
			options = append(options, p.offer(string(design.Changes), "They may change it"))
		}
		standing := design.SightOf(task, *input)
		sight := standing
		p.askChoice("sight."+input.Name, "Field", (*string)(&sight), options).Label = labelOf(*input)
		if sight != standing {
			design.SetSight(p.m, task, input, sight)
		}
	}
}
