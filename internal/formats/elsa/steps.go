package elsa

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/flowledger/flowledger/internal/formats/foreign"
	"github.com/flowledger/flowledger/internal/formats/foreign/term"
	"github.com/flowledger/flowledger/model"
)

func (b *body) pass(a *activity) { a.Type = model.Gateway }

func (b *body) writeLine(a *activity) {
	text := b.input(a, "text")
	if text.Kind == term.Nil {
		text = term.Constant("")
	}
	a.Type, a.Text = model.Log, text.Expression()
}

func (b *body) set(a *activity) {
	a.Type = model.Set
	switch a.kind {
	case "SetName":
		a.InstanceName = b.input(a, "value").Expression()
	case "Correlate":
		a.BusinessKey = b.input(a, "correlationId").Expression()
	case "SetVariable":
		variable := b.variable(a, a.json.get("variable"))
		foreign.Assign(&a.Values, variable.name, b.inputAs(a, a.json.get("value"), variable.kind))
	case "SetOutput":
		name := b.required(a, "outputName")
		output, _ := b.names.find(name, outputByName)
		b.store(&a.Values, cmp.Or(output.name, name),
			b.inputAs(a, a.json.get("outputValue"), cmp.Or(output.kind, model.TypeAny)))
	}
}

// store assigns a variable. An output whose name a caller cannot work out from
// its camel-cased spelling is stored under the name that it would guess as well.
func (b *body) store(into *map[string]model.Expression, name string, value term.Term) {
	foreign.Assign(into, name, value)
	if output, _ := b.names.find(name, outputByName); output.name == name && b.Model.Options.UsableAsActivity &&
		!strings.EqualFold(pascal(name), name) {
		foreign.Assign(into, pascal(name), value)
	}
}

// The outcomes by which an activity reaches beyond its own scope.
const (
	breakOutcome model.Outcome = "elsa:break"
	doneOutcome  model.Outcome = "elsa:done"
)

// outcome gives a port's outcome, kept apart from those that mean something else here.
func outcome(port string) model.Outcome {
	switch name := model.Outcome(port); name {
	case done:
		return ""
	case model.Approve, model.Reject, model.Timeout:
		return "elsa:" + name
	default:
		return name
	}
}

// passes gives what the body should exit with, so that the outcome gets to where it is meant for.
func (b *body) passes(outcome model.Outcome) model.Outcome {
	if b.parent == nil && (outcome == doneOutcome || outcome == breakOutcome) {
		return ""
	}
	return outcome
}

func (b *body) inLoop() bool { return b.parent != nil && (b.owner.Each != nil || b.parent.inLoop()) }

func (b *body) end(a *activity) {
	var gives model.Outcome
	switch {
	case a.kind == "End" && !a.inFlowchart:
		b.Warn(foreign.Assumed, a.ID, a.json.line, "End passes through outside a flowchart; use Complete to end the workflow")
		b.pass(a)
		return
	case a.kind == "Finish":
		gives = doneOutcome
	case a.kind == "Break" && !b.inLoop():
		a.fail(errors.New("there is no loop around it to break; use End or Complete"))
	case a.kind == "Break":
		gives = breakOutcome
	case a.kind == "Complete":
		ports := append(b.list(a, "outcomes"), done)
		if len(ports) > 2 {
			a.fail(errors.New("a workflow gives one outcome here; choose one, and let the caller fork"))
		}
		gives = cmp.Or(outcome(ports[0]), doneOutcome)
	}
	a.exit = nil
	b.Exit(a.Node, b.passes(gives))
}

func (b *body) fault(a *activity) {
	code, _ := b.input(a, "code").Text()
	message, _ := b.input(a, "message").Text()
	a.Type, a.Error, a.Description, a.exit = model.End, cmp.Or(code, "Fault"), cmp.Or(a.Description, message), nil
	a.err = nil // Whatever its inputs say, it faults.
	b.Warn(foreign.Assumed, a.ID, a.json.line,
		"unless it is caught, other branches go on after the fault; in Elsa they stop")
}

// wait converts the activities that wait, some of which can also start the workflow.
func (b *body) wait(a *activity) {
	var trigger model.Trigger
	a.Type = model.Timer
	switch a.kind {
	case "Delay":
		a.After = b.duration(a, "timeSpan")
		return
	case "Timer":
		a.After = b.duration(a, "interval")
		trigger.Every = a.After
	case "Cron":
		a.Cron = strings.ReplaceAll(b.required(a, "cronExpression"), "?", "*")
		trigger.Cron = a.Cron
		if fields := strings.Fields(a.Cron); len(fields) >= 5 && fields[len(fields)-3] != "*" &&
			fields[len(fields)-1] != "*" {
			a.err = fmt.Errorf("the schedule %.60q names a day and a weekday; Elsa needs both, and here either would do, "+
				"so keep one and test for the other", a.Cron)
		}
	case "StartAt":
		a.At = b.input(a, "dateTime").Expression()
		if canStart(a.json) {
			trigger.At = b.required(a, "dateTime")
		}
	case "Event":
		a.Type, a.Message, a.Keep = model.Message, b.required(a, "eventName"), new(false)
		trigger.Message = a.Message
		if bound := b.binding(a.json.get("result")); bound != "" {
			b.Warn(foreign.Assumed, a.ID, a.json.line,
				"a message's variables are merged here; send the payload as the variable %q", bound)
		}
	}
	if canStart(a.json) && a.err == nil {
		b.trigger(a, trigger)
	}
}

// trigger lets an instance begin just after an activity. One that comes to it in any other way waits there.
func (b *body) trigger(a *activity, trigger model.Trigger) {
	switch {
	case b.parent != nil:
		a.fail(errors.New("only an activity of the root can start the workflow here; move it there"))
		return
	case a.entered:
		a.exit = b.after(a.Node, "triggered", model.Node{Type: model.Gateway})
	default:
		*a.Node = model.Node{ID: a.ID, Name: a.Name, Description: a.Description, Type: model.Gateway}
	}
	trigger.Node = a.exit.ID
	b.Trigger(trigger, a.json.line)
}

func (b *body) runTask(a *activity) {
	a.Type, a.Job, a.Backoff = model.Service, b.required(a, "taskName"), foreign.Backoff
	if payload := b.input(a, "payload"); payload.Kind != term.Nil {
		foreign.Assign(&a.Inputs, "payload", payload)
	}
	if bound := b.binding(a.json.get("result")); bound != "" {
		foreign.Assign(&a.Inputs, "resultVariable", term.Constant(bound))
	}
	if a.err == nil {
		b.Warn(foreign.NeedsWorker, a.ID, a.json.line, "RunTask needs a worker for jobs of the type %q", a.Job)
	}
}
