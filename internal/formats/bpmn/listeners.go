package bpmn

import (
	"cmp"
	"errors"

	"github.com/flowledger/flowledger/internal/formats/foreign"
	"github.com/flowledger/flowledger/internal/formats/foreign/term"
	"github.com/flowledger/flowledger/model"
)

func checkListeners(e *element) error {
	for _, listener := range e.child("extensionElements").elements() {
		if listener.name == "eventListener" && listener.attr("throwEvent") != "" {
			return errors.New(
				"an eventListener with throwEvent changes the path, and listeners do not run here; draw the event instead",
			)
		}
	}
	return nil
}

// listeners converts those of a step, and with each start event those that the process has for its start.
func (b *body) listeners(s *step) {
	if s.element.name == "startEvent" && b.parent == nil {
		for listener := range b.element.extensions("executionListener") {
			var place *[]*errand
			if listener.attr("event") == "start" {
				place = &s.innerAfter
			}
			b.listener(listener, place)
		}
	}
	for listener := range s.element.extensions("executionListener", "taskListener") {
		b.listener(listener, b.placeOf(s, listener))
	}
}

// placeOf says where a listener runs. It is nil where nothing can.
func (b *body) placeOf(s *step, listener *element) *[]*errand {
	event, kind := listener.attr("event"), s.element.name
	repeats := s.element.child("multiInstanceLoopCharacteristics") != nil
	switch {
	case listener.name == "taskListener" && event == "create", repeats && event == "start":
		return &s.innerBefore
	case listener.name == "taskListener" && event == "complete", repeats && event == "end":
		return &s.innerAfter
	case event != "start" && event != "end", isTrue(s.element.attr("triggeredByEvent")), s.isForCompensation():
		return nil
	case kind == "endEvent", kind == "eventBasedGateway":
		return &s.before
	case event == "end", kind == "startEvent", kind == "boundaryEvent", kind == "intermediateCatchEvent":
		return &s.after
	}
	return &s.before
}

// listener adds an assignment for one that only sets a variable, and a job for any other if that was asked for.
func (b *body) listener(e *element, place *[]*errand) {
	if name, value, assigns := b.reader().Assignment(e.attr("expression")); assigns && place != nil {
		set := model.Node{Type: model.Set, Values: map[string]model.Expression{name: value.Expression()}}
		*place = append(*place, &errand{role: "listener", node: set})
		return
	}
	switch {
	case place == nil:
		b.Warn(foreign.Dropped, b.converting.ID, e.line,
			"the <%s> for %.40q is dropped, with whatever it sets; nothing can run at that moment", e.name, e.attr("event"))
		return
	case !b.options.Listeners:
		b.Warn(foreign.Dropped, b.converting.ID, e.line,
			"the <%s> for %.40q is dropped, with whatever it sets; import listeners as jobs to keep it", e.name,
			e.attr("event"))
		return
	}
	script := e.first(vendor, "script")
	inputs := map[string]string{
		"listener": e.name, "event": e.attr("event"), "element": b.converting.element.attr("id"),
		"expression": e.attr("expression"), "script": script.text(), "scriptFormat": script.attr("scriptFormat"),
	}
	if e.attr("event") == "create" {
		inputs[resultVariable] = b.answerName()
		b.converting.assigners = append(b.converting.assigners, term.Variable(inputs[resultVariable]))
	}
	job := cmp.Or(bean.ReplaceAllString(e.attr("delegateExpression"), "$1"), e.attr("class"), "listener")
	added := b.addJob(place, "listener", job, inputs)
	added.answer = inputs[resultVariable]
	for field := range e.all(vendor, "field") {
		foreign.Assign(&added.node.Inputs, field.attr("name"), b.fieldValue(b.converting, field))
	}
}

// obeyListeners lets the answers of a task's create listeners name its assignee, and more candidates.
func obeyListeners(s *step) {
	for _, answer := range s.assigners {
		part := func(name string) term.Term { return term.Index(answer, term.Constant(name)) }
		assignee := part("assignee")
		if s.Assignee != "" {
			assignee = term.Coalesce(assignee, term.Verbatim(s.Assignee))
		}
		s.Assignee, s.IfNobody = assignee.Expression(), model.Admins
		s.Candidate = append(s.Candidate,
			model.Rule{Expression: term.Call(term.Unknown, "list", part("candidateUsers")).Expression()},
			model.Rule{GroupExpression: term.Call(term.Unknown, "list", part("candidateGroups")).Expression()})
	}
}
