package bpmn

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/flowledger/flowledger/internal/formats/foreign"
	"github.com/flowledger/flowledger/internal/formats/foreign/term"
	"github.com/flowledger/flowledger/model"
)

// activity adds what all activities have to the converter of one kind.
func activity(convert converter) converter {
	return func(b *body, s *step) error {
		for _, part := range []converter{(*body).checkActivity, convert, (*body).parameters, (*body).repetition} {
			if err := part(b, s); err != nil {
				return err
			}
		}
		return nil
	}
}

func (b *body) checkActivity(s *step) error {
	e := s.element
	for _, name := range []string{"startQuantity", "completionQuantity"} {
		if quantity, _ := strconv.Atoi(e.attr(name)); quantity > 1 {
			return fmt.Errorf("a %s above 1 cannot run here; use a parallel gateway", name)
		}
	}
	for association := range e.all(standard, "dataInputAssociation", "dataOutputAssociation") {
		if association.child("assignment") != nil || association.child("transformation") != nil {
			b.Warn(foreign.Dropped, s.ID, association.line, "the mapping in <%s> is dropped; variables keep their names",
				association.name)
		}
	}
	return nil
}

func (b *body) plainTask(s *step) error {
	s.Type = model.Gateway
	return nil
}

func (b *body) receiveTask(s *step) (err error) {
	if isTrue(s.element.attr("instantiate")) {
		return errors.New("a receive task cannot start an instance; use a message start event")
	}
	s.Type, s.Message = model.Message, s.ID
	if s.element.attr("messageRef") != "" {
		err = b.nameMessage(s.Node, "message", s.element)
	}
	return err
}

func (b *body) subProcess(s *step) (err error) {
	inner := b.body(s.element, b)
	s.Type = model.Scope
	s.Nodes, s.Lines = inner.Contents()
	s.hasExits = len(inner.Exits) > 0
	for _, outcome := range inner.Exits {
		if outcome == terminateMultiInstance && inner.multiInstance {
			after := b.then(s, "after", model.Node{Type: model.Gateway})
			b.Connect(model.Line{From: s.ID, To: after.ID, On: outcome}, 0)
		} else {
			b.Unwind(s.Node, outcome, b.passes(outcome))
		}
	}
	if inner.listens {
		b.then(s, "end", model.Node{Type: model.End})
	}
	locals, err := dataObjects(s.element)
	for name, value := range locals {
		foreign.Assign(&s.Locals, name, term.Constant(value))
	}
	return err
}
