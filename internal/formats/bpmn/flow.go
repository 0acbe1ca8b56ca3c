package bpmn

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/flowledger/flowledger/internal/formats/foreign"
	"github.com/flowledger/flowledger/internal/formats/foreign/term"
	"github.com/flowledger/flowledger/model"
)

// flows translates all conditions before it connects any, since one may put a job after the step that it leaves.
func (b *body) flows() {
	type translated struct {
		element   *element
		condition model.Expression
		err       error
	}
	var all []translated
	for e := range b.element.all(standard, "sequenceFlow") {
		condition, err := b.flowCondition(e)
		all = append(all, translated{e, condition, err})
	}
	for _, flow := range all {
		b.flow(flow.element, flow.condition, flow.err)
	}
}

func (b *body) flow(e *element, condition model.Expression, untranslated error) {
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
	from.next = append(from.next, to)
	if b.ownFlow(e, from, to) {
		return
	}
	line.From, line.To, line.Condition = from.exit.ID, b.onTaking(e, from, to).ID, condition
	line.Default = from.isDefault(e)
	if id := b.Connect(line, e.line); untranslated != nil {
		b.Fail(model.Problem{Node: from.ID, LineID: id, Line: e.line}, fmt.Errorf("on the flow %q, %w", id, untranslated))
	}
	b.reportUnread(from.ID, e)
}

func (s *step) isDefault(flow *element) bool {
	return s.defaultFlow != "" && flow.attr("id") == s.defaultFlow
}

// onTaking gives the node that a flow leads to: its first listener, or its target.
func (b *body) onTaking(flow *element, from, to *step) *model.Node {
	var taking []*errand
	b.converting = from
	for listener := range flow.extensions("executionListener") {
		if from.exit.Split == model.Race {
			b.listener(listener, nil)
		} else {
			b.listener(listener, &taking)
		}
	}
	first := to.entry
	for _, e := range slices.Backward(taking) {
		helper := b.Helper(from.ID, e.role, e.node)
		b.Link(helper, first)
		first = helper
	}
	return first
}

func (b *body) flowCondition(flow *element) (model.Expression, error) {
	from, written := b.steps[flow.attr("sourceRef")], flow.child("conditionExpression")
	if from == nil || written.text()+written.setting("resource") == "" || b.isOwnFlow(flow) {
		return "", nil
	}
	if from.isDefault(flow) || from.exit.Split == model.And || from.exit.Split == model.Race {
		b.Warn(foreign.Dropped, from.ID, flow.line,
			"the condition of the flow to %q is dropped: "+
				"it does not count on a default flow, or after a parallel or event-based gateway",
			flow.attr("targetRef"))
		return "", nil
	}
	var questions []*errand
	b.converting, b.asking = from, &questions
	holds, uses, err := b.condition(written)
	if source := flow.setting("skipExpression"); source != "" && err == nil {
		var skip term.Term
		skip, err = b.translate("the skipExpression", source)
		holds, uses = term.If(skipsEnabled(), skip, holds), nil
	}
	if err != nil {
		return foreign.Untranslated, err
	}
	from.uses = append(from.uses, uses...)
	b.runAfter(from, questions)
	return holds.Expression(), nil
}

// skipsEnabled reads the variable without which a skipExpression does not count.
func skipsEnabled() term.Term {
	return term.Equal(
		term.Coalesce(term.Variable("_ACTIVITI_SKIP_EXPRESSION_ENABLED"), term.Variable("_FLOWABLE_SKIP_EXPRESSION_ENABLED")),
		term.Constant(true))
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
		b.Link(throw.from.exit, catch.entry)
	}
}
