package bpmn

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/flowledger/flowledger/internal/formats/bpmn/juel"
	"github.com/flowledger/flowledger/internal/formats/foreign"
	"github.com/flowledger/flowledger/internal/formats/foreign/term"
	"github.com/flowledger/flowledger/model"
)

func (b *body) flow(e *element) {
	line := model.Line{ID: e.attr("id"), From: e.attr("sourceRef"), To: e.attr("targetRef"), Name: e.attr("name")}
	line.Points = b.layout.edges[drawn{b.plane, line.ID}]
	from, to := b.steps[line.From], b.steps[line.To]
	if from == nil || to == nil {
		b.broken = true
		b.Connect(line, e.line)
		return
	}
	from.outgoing++
	to.entered++
	if b.ownFlow(e, from, to) {
		return
	}
	line.From, line.To = from.exit.ID, to.ID
	line.Default = line.ID != "" && line.ID == from.defaultFlow
	var err error
	switch {
	case e.child("conditionExpression").text() == "":
	case line.Default || from.Split == model.And || from.Split == model.Race:
		b.Warn(foreign.Dropped, from.ID, e.line,
			"the condition of the flow to %q is dropped: "+
				"it does not count on a default flow, or after a parallel or event-based gateway",
			to.ID)
	default:
		line.Condition, err = flowCondition(e)
	}
	if id := b.Connect(line, e.line); err != nil {
		b.Fail(model.Problem{Node: from.ID, LineID: id, Line: e.line}, fmt.Errorf("on the flow %q, %w", id, err))
	}
	b.reportUnread(from.ID, e)
}

func flowCondition(flow *element) (model.Expression, error) {
	holds, err := condition(flow.child("conditionExpression"))
	if source := flow.setting("skipExpression"); source != "" && err == nil {
		var skip term.Term
		skip, err = translate("the skipExpression", source)
		holds = term.If(skipsEnabled(), skip, holds)
	}
	if err != nil {
		return foreign.Untranslated, err
	}
	return holds.Expression(), nil
}

// skipsEnabled reads the variable without which a skipExpression does not count.
func skipsEnabled() term.Term {
	return term.Equal(
		term.Coalesce(term.Variable("_ACTIVITI_SKIP_EXPRESSION_ENABLED"), term.Variable("_FLOWABLE_SKIP_EXPRESSION_ENABLED")),
		term.Constant(true))
}

// condition translates an element whose text must give a boolean.
func condition(e *element) (term.Term, error) {
	source := e.text()
	switch {
	case source == "true" || source == "false":
		return term.Constant(source == "true"), nil
	case juel.IsDynamic(source):
		holds, err := translate("the condition", source)
		if err == nil && holds.Kind != term.Bool && holds.Kind != term.Unknown {
			err = foreign.Quote("the condition", source,
				&term.SyntaxError{Message: "it never gives true or false; put all of it inside one ${...}"})
		}
		return holds, err
	case e.attr("language") != "":
		return term.Term{}, foreign.Quote("the condition", source, errors.New("it is a script; write it as ${...}"))
	}
	return term.Term{}, foreign.Quote("the condition", source,
		&term.SyntaxError{Message: "it is not JUEL; write it as ${...}"})
}

func translate(what, source string) (term.Term, error) {
	t, err := juel.Translate(source)
	return t, foreign.Quote(what, source, err)
}

// fixed translates text that has to be known when the model is saved.
func fixed(what, source string) (string, error) {
	const longest = 1 << 10
	if len(source) > longest {
		return "", fmt.Errorf("%s %.40q is longer than %d bytes; shorten it", what, source, longest)
	}
	t, err := translate(what, source)
	if text, ok := t.Text(); ok {
		return text, nil
	}
	if err == nil {
		err = fmt.Errorf("%s %.80q is worked out at run time, which is not possible here; write it out", what, source)
	}
	return string(foreign.Untranslated), err
}

// link is a link event that throws.
type link struct {
	from *step
	name string
}

func linkName(s *step, definition *element) string { return cmp.Or(definition.attr("name"), s.Name) }

func (b *body) joinLinks() {
	for _, throw := range b.linkThrows {
		catch := b.linkCatches[throw.name]
		if catch == nil {
			b.Refuse(throw.from.Node, fmt.Errorf("no event beside it catches the link %.60q; add one", throw.name))
			continue
		}
		throw.from.outgoing++
		catch.entered++
		b.Link(throw.from.exit, catch.Node)
	}
}
