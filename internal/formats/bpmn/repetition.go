package bpmn

import (
	"cmp"
	"errors"
	"maps"
	"regexp"
	"strconv"

	"github.com/flowledger/flowledger/internal/formats/bpmn/juel"
	"github.com/flowledger/flowledger/internal/formats/foreign"
	"github.com/flowledger/flowledger/internal/formats/foreign/term"
	"github.com/flowledger/flowledger/model"
)

// repetition turns a loop marker, or a skipExpression, into Each.
func (b *body) repetition(s *step) error {
	if b.asking != nil {
		b.asking = &s.before
	}
	each, err := b.eachOf(s, s.element.child("multiInstanceLoopCharacteristics"))
	if loop := s.element.child("standardLoopCharacteristics"); loop != nil && err == nil {
		each, err = b.standardLoop(s, loop)
	}
	if source := s.element.setting("skipExpression"); source != "" && err == nil {
		if each != nil {
			return errors.New(
				"a skipExpression on a repeating activity cannot run here; leave the skipped elements out of the collection",
			)
		}
		var skip term.Term
		skip, err = b.translate("the skipExpression", source)
		each = &model.Each{
			Over: term.If(term.Binary(term.Bool, skipsEnabled(), "&&", skip), term.Constant(0), term.Constant(1)).Expression(),
		}
	}
	if err != nil || each == nil {
		return err
	}
	if s.Type == model.Gateway || s.Type == model.Message || s.Type == model.Set {
		b.enclose(s)
	}
	s.Each = each
	return nil
}

// enclose makes a scope of a node that cannot repeat by itself.
func (b *body) enclose(s *step) {
	inner := b.NewBody()
	start := inner.Helper(s.ID, "start", model.Node{Type: model.Start})
	run := inner.Helper(s.ID, "run", model.Node{
		Type: s.Type, Name: s.Name, Message: s.Message, MessageFrom: s.MessageFrom, Values: s.Values,
	})
	inner.Link(start, run)
	inner.Link(run, inner.Helper(s.ID, "end", model.Node{Type: model.End}))
	s.Type, s.Message, s.MessageFrom, s.Values = model.Scope, "", "", nil
	s.Nodes, s.Lines = inner.Contents()
}

const loopCounter = "loopCounter"

func (b *body) eachOf(s *step, e *element) (*model.Each, error) {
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
	each.Reread = each.Sequential && each.As != ""
	over, err := b.runs(e.child("loopCardinality").text(),
		cmp.Or(e.setting("collection"), e.child("loopDataInputRef").text()), each.As != "")
	each.Over = over.Expression()
	if until := e.child("completionCondition"); until.text() != "" && err == nil {
		each.Until, err = b.until(s, until, each.Sequential)
	}
	return each, err
}

// until translates a completion condition. A job that works it out runs within each run, and is told the counts.
func (b *body) until(s *step, e *element, sequential bool) (model.Expression, error) {
	var questions []*errand
	b.asking = &questions
	active := "eachActive - 1"
	done, uses, err := b.condition(e)
	if sequential {
		// The other engines count the one run of a sequence as active throughout.
		active = "1"
		done = term.Verbatim(model.Expression(activeRuns.ReplaceAllString(string(done.Expression()), active)))
	}
	for _, question := range questions {
		maps.Copy(question.node.Inputs, map[string]model.Expression{
			"nrOfInstances": "eachTotal", "nrOfCompletedInstances": "eachDone + 1",
			"nrOfActiveInstances": model.Expression(active),
		})
	}
	s.innerAfter, s.uses = append(s.innerAfter, questions...), uses
	return done.Expression(), err
}

var activeRuns = regexp.MustCompile(`\beachActive\b`)

// runs gives the number of runs or their elements. With both, the cardinality decides how many.
func (b *body) runs(cardinality, collection string, needsElements bool) (term.Term, error) {
	if cardinality == "" && collection == "" {
		return term.Term{}, errors.New(
			"the multi-instance activity does not say how often it runs; give it a loopCardinality or a collection",
		)
	}
	if cardinality == "" {
		return b.elementsOf(collection)
	}
	count, err := b.number("the loopCardinality", cardinality)
	if err != nil || collection == "" || !needsElements {
		return count, err
	}
	elements, err := b.elementsOf(collection)
	return term.Call(term.Unknown, "take", elements, count), err
}

// elementsOf reads a collection, which is an expression or a variable's bare name.
func (b *body) elementsOf(collection string) (term.Term, error) {
	elements, err := b.translate("the collection", collection)
	if name, isName := elements.Text(); isName {
		elements = juel.Variable(name)
	}
	return elements, err
}

func (b *body) number(what, source string) (term.Term, error) {
	if whole, err := strconv.Atoi(source); err == nil && whole >= 0 {
		return term.Constant(whole), nil
	}
	if !juel.IsDynamic(source) {
		return term.Term{}, foreign.Quote(what, source, &term.SyntaxError{Message: "write a whole number or ${...}"})
	}
	t, err := b.translate(what, source)
	if t.Kind != term.Number {
		t = term.Call(term.Number, "int", t)
	}
	return t, err
}

// standardLoop gives nil in a file for Activiti, which reads no such marker.
func (b *body) standardLoop(s *step, e *element) (*model.Each, error) {
	if b.isActiviti {
		b.Warn(foreign.Dropped, s.ID, e.line, "the loop marker is dropped, since Activiti runs such an activity once")
		return nil, nil
	}
	b.Warn(foreign.Assumed, s.ID, e.line,
		"it repeats as its loop marker says, where the other engine may have run it once")
	b.asking = nil
	each, test, maximum := &model.Each{
		Index: loopCounter, Sequential: true,
	}, e.child("loopCondition"), e.attr("loopMaximum")
	if test.text() == "" && maximum == "" {
		return nil, errors.New("the loop does not say when it ends; give it a loopCondition or a loopMaximum")
	}
	if maximum != "" {
		count, err := b.number("the loopMaximum", maximum)
		if err != nil {
			return nil, err
		}
		each.Over = count.Expression()
	}
	if test.text() == "" {
		return each, nil
	}
	goesOn, _, err := b.condition(test)
	if !isTrue(e.attr("testBefore")) {
		goesOn = term.Binary(term.Bool, term.Binary(term.Bool, term.Variable(loopCounter), "==", term.Constant(0)), "||",
			goesOn)
	}
	each.While = goesOn.Expression()
	return each, err
}
