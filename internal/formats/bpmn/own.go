package bpmn

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/flowledger/flowledger/internal/formats/foreign"
	"github.com/flowledger/flowledger/internal/formats/foreign/term"
	"github.com/flowledger/flowledger/model"
)

// readOwn reads the native keys that [Write] has left in an element, and reports whether it has any.
func (p *process) readOwn(e *element, kind string, into any) bool {
	keys := e.child("extensionElements").first(own, kind)
	if keys == nil {
		return false
	}
	decoder := json.NewDecoder(strings.NewReader(keys.text()))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(into); err != nil {
		p.Fail(model.Problem{Line: keys.line}, fmt.Errorf("the native settings cannot be read: %.200s", err.Error()))
	}
	return true
}

// edited prefers the file's text, which another tool may have changed, unless it is the native one as XML keeps it.
func edited(inFile, native string) string {
	if inFile == strings.TrimSpace(native) {
		return native
	}
	return inFile
}

// ownProcess reads a process that [Write] made. Its graph is the file's, so what another tool has added, removed or
// joined counts. It is laid out by itself again.
func (p *process) ownProcess(e *element) model.Draft {
	p.isOwn, p.helpers, p.layout = true, map[string]string{}, layout{}
	if xmlID.MatchString(p.Model.ID) {
		p.Model.ID = e.attr("id")
	}
	p.Model.Name = edited(e.attr("name"), p.Model.Name)
	p.Model.Description = edited(e.child("documentation").text(), p.Model.Description)
	p.Model.Nodes, p.Model.Lines = p.ownBody(e, nil)
	p.offerChoices()
	return p.Draft.Draft
}

func (p *process) ownBody(container *element, parent *body) ([]model.Node, []model.Line) {
	nodes, lines := p.body(container, parent).Contents()
	return withoutGateways(nodes, lines, p.helpers)
}

// ownStep gives nil for an element that another tool has added.
func (b *body) ownStep(e *element) *step {
	var native model.Node
	if !b.isOwn || !b.readOwn(e, "node", &native) {
		return nil
	}
	native.Name = edited(e.attr("name"), native.Name)
	native.Description = edited(e.child("documentation").text(), native.Description)
	b.helpers[native.ID] = e.child("extensionElements").first(own, "node").attr("of")
	node := b.Add(native, e.line)
	s := &step{Node: node, element: e, entry: node, exit: node, defaultFlow: e.attr("default"), isOwn: true}
	b.steps[e.attr("id")], b.converting = s, s
	if e.name == "subProcess" {
		node.Nodes, node.Lines = b.ownBody(e, b)
	}
	called := e.attr("calledElement")
	if assignment(e.child("potentialOwner")) != ownersOf(native) || called != "" && called != native.DefinitionID ||
		e.child("timerEventDefinition").child("timeDuration").text() != isoDuration(native.After) {
		b.Warn(foreign.Dropped, node.ID, e.line,
			"its people, time or callee were changed in another tool, and Flowledger's own settings count; change them here")
	}
	return s
}

func (b *body) isOwnFlow(e *element) bool {
	return b.isOwn && e.child("extensionElements").first(own, "line") != nil
}

// ownFlow reports false for a flow that another tool has added.
func (b *body) ownFlow(e *element, from, to *step) bool {
	var line model.Line
	if !b.isOwn || !b.readOwn(e, "line", &line) {
		return false
	}
	line.From, line.To, line.Name = from.exit.ID, to.entry.ID, edited(e.attr("name"), line.Name)
	var err error
	written, _ := conditionOf(line)
	if text := e.child("conditionExpression").text(); text == "" && written != "" {
		line.Condition = ""
	} else if text != written {
		var holds term.Term
		b.converting, b.asking = from, nil
		holds, _, err = b.condition(e.child("conditionExpression"))
		line.Condition = holds.Expression()
		if err != nil {
			line.Condition = foreign.Untranslated
		}
	}
	if id := b.Connect(line, e.line); err != nil {
		b.Fail(model.Problem{Node: from.ID, LineID: id, Line: e.line}, fmt.Errorf("on the flow %q, %w", id, err))
	}
	return true
}
