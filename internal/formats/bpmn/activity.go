package bpmn

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"

	"github.com/flowledger/flowledger/internal/formats/bpmn/juel"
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
		s.Message, err = b.messageName(s.ID, "message", s.element)
	}
	return err
}

func (b *body) subProcess(s *step) (err error) {
	inner := b.body(s.element, b)
	s.Type = model.Scope
	s.Nodes, s.Lines = inner.Contents()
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

// repetition turns a loop marker, or a skipExpression, into Each.
func (b *body) repetition(s *step) error {
	each, err := multiInstance(s.element.child("multiInstanceLoopCharacteristics"))
	if loop := s.element.child("standardLoopCharacteristics"); loop != nil && err == nil {
		each, err = standardLoop(loop)
	}
	if source := s.element.setting("skipExpression"); source != "" && err == nil {
		if each != nil {
			return errors.New(
				"a skipExpression on a repeating activity cannot run here; leave the skipped elements out of the collection",
			)
		}
		var skip term.Term
		skip, err = translate("the skipExpression", source)
		each = &model.Each{
			Over: term.If(term.Binary(term.Bool, skipsEnabled(), "&&", skip), term.Constant(0), term.Constant(1)).Expression(),
		}
	}
	if err != nil || each == nil {
		return err
	}
	if s.Type == model.Gateway || s.Type == model.Message {
		b.enclose(s)
	}
	s.Each = each
	return nil
}

// enclose makes a scope of a node that cannot repeat by itself.
func (b *body) enclose(s *step) {
	inner := b.NewBody()
	start := inner.Helper(s.ID, "start", model.Node{Type: model.Start})
	run := inner.Helper(s.ID, "run", model.Node{Type: s.Type, Name: s.Name, Message: s.Message})
	inner.Link(start, run)
	inner.Link(run, inner.Helper(s.ID, "end", model.Node{Type: model.End}))
	s.Type, s.Message = model.Scope, ""
	s.Nodes, s.Lines = inner.Contents()
}

const loopCounter = "loopCounter"

func multiInstance(e *element) (*model.Each, error) {
	if e == nil {
		return nil, nil
	}
	if e.child("outputDataItem") != nil && e.child("loopDataOutputRef") != nil ||
		e.extension("variableAggregation") != nil {
		return nil, errors.New(
			"the results of the runs cannot be collected into a list here; have each run add to a variable",
		)
	}
	each := &model.Each{
		As:         cmp.Or(e.setting("elementVariable"), e.child("inputDataItem").attr("name")),
		Index:      cmp.Or(e.setting("elementIndexVariable"), loopCounter),
		Sequential: isTrue(e.attr("isSequential")),
	}
	over, err := runs(e.child("loopCardinality").text(),
		cmp.Or(e.setting("collection"), e.child("loopDataInputRef").text()), each.As != "")
	each.Over = over.Expression()
	if until := e.child("completionCondition"); until.text() != "" && err == nil {
		var done term.Term
		done, err = condition(until)
		each.Until = done.Expression()
	}
	return each, err
}

// runs gives the number of runs or their elements. With both, the cardinality decides how many.
func runs(cardinality, collection string, needsElements bool) (term.Term, error) {
	if cardinality == "" && collection == "" {
		return term.Term{}, errors.New(
			"the multi-instance activity does not say how often it runs; give it a loopCardinality or a collection",
		)
	}
	if cardinality == "" {
		return elementsOf(collection)
	}
	count, err := number("the loopCardinality", cardinality)
	if err != nil || collection == "" || !needsElements {
		return count, err
	}
	elements, err := elementsOf(collection)
	return term.Call(term.Unknown, "take", elements, count), err
}

// elementsOf reads a collection, which is an expression or a variable's bare name.
func elementsOf(collection string) (term.Term, error) {
	elements, err := translate("the collection", collection)
	if name, isName := elements.Text(); isName {
		elements = juel.Variable(name)
	}
	return elements, err
}

func number(what, source string) (term.Term, error) {
	if whole, err := strconv.Atoi(source); err == nil && whole >= 0 {
		return term.Constant(whole), nil
	}
	if !juel.IsDynamic(source) {
		return term.Term{}, foreign.Quote(what, source, &term.SyntaxError{Message: "write a whole number or ${...}"})
	}
	t, err := translate(what, source)
	if t.Kind != term.Number {
		t = term.Call(term.Number, "int", t)
	}
	return t, err
}

func standardLoop(e *element) (*model.Each, error) {
	each, test, maximum := &model.Each{
		Index: loopCounter, Sequential: true,
	}, e.child("loopCondition"), e.attr("loopMaximum")
	if test.text() == "" && maximum == "" {
		return nil, errors.New("the loop does not say when it ends; give it a loopCondition or a loopMaximum")
	}
	if maximum != "" {
		count, err := number("the loopMaximum", maximum)
		if err != nil {
			return nil, err
		}
		each.Over = count.Expression()
	}
	if test.text() == "" {
		return each, nil
	}
	goesOn, err := condition(test)
	if !isTrue(e.attr("testBefore")) {
		goesOn = term.Binary(term.Bool, term.Binary(term.Bool, term.Variable(loopCounter), "==", term.Constant(0)), "||",
			goesOn)
	}
	each.While = goesOn.Expression()
	return each, err
}
