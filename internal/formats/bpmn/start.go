package bpmn

import (
	"cmp"
	"errors"
	"slices"

	"github.com/flowledger/flowledger/internal/formats/foreign/term"
	"github.com/flowledger/flowledger/model"
)

// mainStart picks the first plain start event, or else the first of any kind.
func mainStart(container *element) *element {
	for e := range container.all(standard, "startEvent") {
		if !slices.ContainsFunc(e.children, isDefinition) {
			return e
		}
	}
	return container.child("startEvent")
}

func (b *body) startEvent(s *step) error {
	e := s.element
	kind, definition := b.kind(e)
	s.Type = model.Gateway
	if e == b.start || kind == "" {
		s.Type = model.Start
	}
	b.initiator(s)
	switch {
	case b.parent == nil && kind == "":
		return nil
	case b.parent == nil:
		return b.trigger(s, kind, definition)
	case b.listens:
		b.parent.listen(s)
		if s.Type != model.Start {
			return errors.New("an event sub-process has one start event here; make a copy of it for each further one")
		}
	case kind != "":
		return errors.New(
			`a sub-process starts with a plain start event; remove the event's definition, or set triggeredByEvent="true"`,
		)
	}
	return nil
}

// initiator gives a variable the starter. Activiti does so only at the top, and before it sets the start's own
// variables.
func (b *body) initiator(s *step) {
	if b.isActiviti && b.parent != nil {
		return
	}
	name, starter := s.element.setting("initiator"), term.Builtin(term.String, "starter")
	if name == "" {
		return
	}
	if b.isActiviti {
		starter = term.Coalesce(term.Variable(name), starter)
	}
	b.then(s, "initiator", model.Node{Type: model.Set, Values: map[string]model.Expression{name: starter.Expression()}})
}

// readStartForms comes first, so that every task knows which variables are inputs.
func (b *body) readStartForms() {
	for e := range b.element.all(standard, "startEvent") {
		if slices.ContainsFunc(e.children, isDefinition) {
			continue
		}
		b.converting = &step{Node: &model.Node{ID: e.attr("id")}, element: e}
		b.Model.FormKey = cmp.Or(b.Model.FormKey, e.setting("formKey"))
		for _, field := range b.fields(e) {
			if !b.inputs[field.Name] {
				b.inputs[field.Name] = true
				b.Model.Inputs = append(b.Model.Inputs, field)
			}
		}
	}
}

func (b *body) trigger(s *step, kind string, definition *element) (err error) {
	var trigger model.Trigger
	switch kind {
	case "message", "signal":
		trigger.Message, err = fixed("the "+kind+" name", b.writtenName(s.ID, kind, definition))
	case "timer":
		trigger, err = b.timerTrigger(s.ID, definition)
	default:
		err = cannotRun(kind, s.element)
	}
	if s.Type != model.Start {
		trigger.Node = s.ID
	}
	if err == nil {
		b.Trigger(trigger, s.element.line)
	}
	return err
}

// listen adds the node that waits for an event sub-process's start event, and leads to its scope.
func (b *body) listen(start *step) {
	listener := b.Helper(start.ID, "listener", model.Node{Name: start.Name, Listens: true})
	if err := b.watch(listener, start.element, isFalse(start.element.attr("isInterrupting"))); err != nil {
		b.Refuse(listener, err)
	}
	b.Link(listener, b.converting.Node)
}
