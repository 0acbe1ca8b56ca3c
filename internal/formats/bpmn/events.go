package bpmn

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/flowledger/flowledger/internal/formats/bpmn/juel"
	"github.com/flowledger/flowledger/internal/formats/foreign"
	"github.com/flowledger/flowledger/model"
)

const definitionSuffix = "EventDefinition"

func isDefinition(e *element) bool {
	return e.space == standard && (strings.HasSuffix(e.name, definitionSuffix) || e.name == "eventDefinitionRef")
}

// definition gives what an event is about, or nil for a plain one.
func (f *file) definition(event *element) *element {
	for _, e := range event.children {
		if e.name == "eventDefinitionRef" {
			return cmp.Or(f.declarations[unprefixed(e.text())], e)
		}
		if isDefinition(e) {
			return e
		}
	}
	return nil
}

// kind gives an event's definition and its kind, such as "timer"; "" for a plain event.
func (f *file) kind(event *element) (string, *element) {
	definition := f.definition(event)
	if definition == nil {
		return "", nil
	}
	count := 0
	for _, e := range event.children {
		if isDefinition(e) {
			count++
		}
	}
	if count > 1 {
		return "multiple", definition
	}
	return strings.TrimSuffix(definition.name, definitionSuffix), definition
}

func cannotRun(kind string, event *element) error {
	if kind == "" {
		return fmt.Errorf("the <%s> does not say what it waits for; give it a timer, message, signal, error or escalation",
			event.name)
	}
	return fmt.Errorf(
		"a %.40s event cannot run here as a <%s>; draw it with a timer, message, signal, error or escalation", kind,
		event.name)
}

func (b *body) catchEvent(s *step) error {
	e := s.element
	kind, definition := b.kind(e)
	if e.name == "boundaryEvent" {
		s.AttachedTo = e.ref("attachedToRef")
		if s.AttachedTo == "" {
			return errors.New("the boundary event is attached to nothing; give it an attachedToRef")
		}
		if kind == "compensate" {
			b.compensations = append(b.compensations, s)
			return nil
		}
		return b.watch(s.Node, e, isFalse(e.attr("cancelActivity")))
	}
	switch kind {
	case "link":
		s.Type = model.Gateway
		name := linkName(s, definition)
		if b.linkCatches[name] != nil {
			return fmt.Errorf("another event catches the link %.60q too; rename one", name)
		}
		b.linkCatches[name] = s
		return nil
	case "error", "escalation":
		return fmt.Errorf("an %s is caught only by a boundary event or an event sub-process; use one of those", kind)
	}
	return b.watch(s.Node, e, false)
}

// watch makes a node wait for what an event is about.
func (b *body) watch(node *model.Node, event *element, continues bool) (err error) {
	kind, definition := b.kind(event)
	if continues && kind != "error" { // An error always interrupts, whatever the file says.
		node.Interrupting = new(false)
	}
	switch kind {
	case "timer":
		err = b.timer(node, definition, continues)
	case "message":
		node.Type = model.Message
		err = b.nameMessage(node, kind, definition)
	case "signal":
		node.Type, node.Keep = model.Message, new(false)
		err = b.nameMessage(node, kind, definition)
	case "conditional":
		err = b.conditional(node, definition, continues)
	case "error":
		node.Type, node.Error = model.Error, b.code(kind, definition, "")
	case "escalation":
		node.Type, node.Escalation = model.Escalation, b.code(kind, definition, "")
	default:
		err = cannotRun(kind, event)
	}
	return err
}

func (b *body) throwEvent(s *step) (err error) {
	kind, definition := b.kind(s.element)
	ends := s.element.name == "endEvent"
	switch {
	case kind == "" && ends:
		s.Type = model.End
		if b.parent != nil {
			s.ends = b.parent.converting
		}
	case kind == "":
		s.Type = model.Gateway
	case kind == "terminate" && ends:
		b.terminate(s, definition)
	case kind == "error" && ends:
		s.Type = model.End
		s.Error, err = fixed("the error code", b.code(kind, definition, cmp.Or(definition.ref("errorRef"), s.ID)))
	case kind == "escalation":
		s.Type = model.Escalate
		s.Escalation, err = fixed("the escalation code",
			b.code(kind, definition, cmp.Or(definition.ref("escalationRef"), s.ID)))
	case kind == "message" && (jobType(definition) != "" || definition.setting("expression") != ""):
		err = b.service(s, definition)
	case kind == "message" || kind == "signal":
		err = b.send(s, kind, definition)
	case kind == "compensate":
		b.compensate(s, definition)
	case kind == "link" && !ends:
		s.Type = model.Gateway
		b.linkThrows = append(b.linkThrows, link{s, linkName(s, definition)})
	default:
		err = cannotRun(kind, s.element)
	}
	if ends && s.Type != model.End {
		b.then(s, "end", model.Node{Type: model.End})
	}
	return err
}

func (b *body) conditional(node *model.Node, definition *element, continues bool) error {
	b.asking = nil // It is looked at again and again, which no job could be.
	holds, _, err := b.condition(definition.child("condition"))
	node.Type, node.When = model.Condition, holds.Expression()
	if err != nil {
		node.When = foreign.Untranslated
	}
	if definition.setting("variableName")+definition.setting("variableEvents") != "" || continues {
		b.Warn(foreign.Assumed, node.ID, definition.line,
			"the conditional event fires once, as soon as its condition holds, whichever variable has changed")
	}
	return err
}

func (b *body) send(s *step, kind string, definition *element) error {
	s.Type = model.Send
	s.ToSelf = b.declarations[definition.ref("signalRef")].setting("scope") == "processInstance"
	s.InheritVariables = kind == "signal" && b.isActiviti && !s.ToSelf
	for mapping := range definition.extensions("in") {
		if err := b.mapVariable(s, mapping); err != nil {
			return err
		}
	}
	return b.nameMessage(s.Node, kind, definition)
}

// nameMessage gives a node the message or signal that an element refers to.
func (b *body) nameMessage(node *model.Node, kind string, e *element) (err error) {
	written := b.writtenName(node.ID, kind, e)
	if key := e.setting("correlationKey"); key != "" {
		written += ":" + key
		b.Warn(foreign.Assumed, node.ID, e.line, "the correlationKey becomes a part of the message's name, %.80q", written)
	}
	if !juel.IsDynamic(written) {
		node.Message, err = fixed("the "+kind+" name", written)
		return err
	}
	name, err := b.translate("the "+kind+" name", written)
	node.Message, node.MessageFrom = "", name.Expression()
	return err
}

func (b *body) writtenName(node, kind string, e *element) string {
	ref := e.ref(kind + "Ref")
	name := cmp.Or(e.setting(kind+"Expression"), b.declarations[ref].attr("name"), ref)
	if name == "" {
		b.Warn(foreign.Assumed, node, e.line, "the event names no %s, so its id %q serves as the name", kind, node)
		return node
	}
	return name
}

// code gives the code of an error or escalation. A reference to nothing is itself the code.
func (b *body) code(kind string, definition *element, ifNone string) string {
	declared := b.declarations[definition.ref(kind+"Ref")]
	if declared == nil {
		return cmp.Or(definition.attr(kind+"Ref"), definition.attr(kind+"Code"), ifNone)
	}
	return cmp.Or(declared.attr(kind+"Code"), ifNone)
}

// The outcomes by which a terminate end event reaches beyond its own sub-process.
const (
	terminateAll           model.Outcome = "terminateAll"
	terminateMultiInstance model.Outcome = "terminateMultiInstance"
)

func (b *body) terminate(s *step, definition *element) {
	all := isTrue(definition.setting(string(terminateAll)))
	runs := isTrue(definition.setting(string(terminateMultiInstance)))
	var outcome model.Outcome
	switch {
	case all:
		outcome = b.passes(terminateAll)
		b.Warn(foreign.Assumed, s.ID, s.element.line,
			"terminateAll ends this instance only; a process that called it goes on")
	case runs && b.repeats():
		outcome = terminateMultiInstance
	}
	b.Exit(s.Node, outcome)
}

// passes gives the outcome, unless there is no scope to take it.
func (b *body) passes(outcome model.Outcome) model.Outcome {
	if b.parent == nil {
		return ""
	}
	return outcome
}

// repeats reports whether the body lies in a multi-instance sub-process.
func (b *body) repeats() bool {
	return b.parent != nil && (b.multiInstance || b.parent.repeats())
}
