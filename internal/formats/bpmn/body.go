package bpmn

import (
	"errors"
	"fmt"

	"github.com/flowledger/flowledger/internal/formats/bpmn/juel"
	"github.com/flowledger/flowledger/internal/formats/foreign"
	"github.com/flowledger/flowledger/internal/formats/foreign/term"
	"github.com/flowledger/flowledger/model"
)

// body is the inside of a process or a sub-process, being converted.
type body struct {
	*process
	*foreign.Body
	element *element
	// parent is nil at the top.
	parent *body
	plane  *element
	// start is the start event that becomes the one start node.
	start *element
	steps map[string]*step
	// linkThrows and linkCatches hold the link events, the latter by name.
	linkThrows  []link
	linkCatches map[string]*step
	// compensations are the boundary events that name a compensation handler.
	compensations []*step
	// broken is set if a flow has an end that is not in the body.
	broken bool
	// multiInstance and listens say whether it belongs to a multi-instance or an event sub-process.
	multiInstance, listens bool
	// converting is the step in hand.
	converting *step
	// asking is where a job goes that works something out for it. It is nil where none can run.
	asking *[]*errand
}

// step is a flow element and the node made of it.
type step struct {
	*model.Node
	element *element
	// entry and exit are the nodes that its flows lead to and leave from: itself, or the outermost helpers.
	entry, exit *model.Node
	errands
	// wrapped is the id of the element's own node, if a scope has taken its place.
	wrapped string
	// assigners are the answers of a task's create listeners.
	assigners []term.Term
	// uses are what the conditions on its way out read, and next the steps that its flows lead to.
	uses []*juel.Use
	next []*step
	// ends is the sub-process that a plain end event leaves.
	ends *step
	// hasExits marks a sub-process that can end with an outcome.
	hasExits bool
	// defaultFlow is the id of the flow to take when no other holds.
	defaultFlow       string
	entered, outgoing int
	// isOwn marks one whose node is as Write has left it.
	isOwn bool
}

// converter fills in a step's node, or says why it cannot run.
type converter func(*body, *step) error

func converterOf(name string) converter {
	switch name {
	case "startEvent":
		return (*body).startEvent
	case "endEvent", "intermediateThrowEvent":
		return (*body).throwEvent
	case "intermediateCatchEvent", "boundaryEvent":
		return (*body).catchEvent
	case "exclusiveGateway", "parallelGateway", "inclusiveGateway", "eventBasedGateway":
		return (*body).gateway
	case "task", "manualTask":
		return activity((*body).plainTask)
	case "userTask":
		return activity((*body).userTask)
	case "serviceTask", "sendTask", "businessRuleTask", "scriptTask":
		return activity((*body).serviceTask)
	case "receiveTask":
		return activity((*body).receiveTask)
	case "callActivity":
		return activity((*body).callActivity)
	case "subProcess":
		return activity((*body).subProcess)
	}
	return func(*body, *step) error {
		return fmt.Errorf("<%.40s> cannot run here; draw it with tasks, gateways and plain sub-processes", name)
	}
}

// passive are the children of a process or sub-process that no token visits.
var passive = map[string]bool{
	"sequenceFlow": true, "documentation": true,
	"extensionElements": true, "incoming": true,
	"outgoing": true,
	"laneSet":  true, "association": true,
	"textAnnotation": true, "group": true,
	"auditing": true, "monitoring": true,
	"property": true, "dataObject": true,
	"dataObjectReference": true, "dataStoreReference": true,
	"ioSpecification": true,
	"ioBinding":       true, "dataInputAssociation": true,
	"dataOutputAssociation": true, "supportedInterfaceRef": true,
	"supports": true, "correlationSubscription": true,
	"categoryValueRef": true, "resourceRole": true,
	"performer":      true,
	"humanPerformer": true, "potentialOwner": true,
	"multiInstanceLoopCharacteristics": true, "standardLoopCharacteristics": true,
}

func isFlowNode(e *element) bool { return e.space == standard && !passive[e.name] }

func (p *process) body(container *element, parent *body) *body {
	b := &body{
		process: p, Body: p.NewBody(), element: container, parent: parent,
		start: mainStart(container),
		steps: map[string]*step{}, linkCatches: map[string]*step{},
		multiInstance: container.child("multiInstanceLoopCharacteristics") != nil,
		listens:       isTrue(container.attr("triggeredByEvent")),
	}
	if parent == nil {
		b.plane = p.layout.plane(container)
	} else {
		b.plane = parent.plane
	}
	if parent == nil && !p.isOwn {
		b.readStartForms()
	}
	var steps []*step
	for _, e := range container.children {
		if isFlowNode(e) {
			steps = append(steps, b.convert(e))
		}
	}
	b.runBefore(steps)
	b.flows()
	b.joinLinks()
	b.warnOfInclusiveLoops(steps)
	steps = b.takeHandlers(steps)
	for _, s := range steps {
		if s.exit.Split == "" && s.outgoing > 1 && s.element.name != "exclusiveGateway" && !s.isOwn {
			s.exit.Split = model.Or
		}
	}
	if b.start == nil && parent != nil {
		b.implyStart(steps)
	}
	if !p.isOwn {
		b.dropUnreached()
	}
	return b
}

func (b *body) convert(e *element) *step {
	if s := b.ownStep(e); s != nil {
		return s
	}
	id := e.attr("id")
	if id == "" {
		id = b.NewID(e.name)
	}
	node := b.Add(model.Node{
		ID: id, Name: e.attr("name"), Description: e.child("documentation").text(),
		Bounds: b.layout.shapes[drawn{b.plane, id}],
	}, e.line)
	s := &step{Node: node, element: e, entry: node, exit: node, defaultFlow: e.attr("default")}
	b.steps[id], b.converting, b.asking = s, s, &s.innerBefore
	if e.name == "startEvent" || s.isForCompensation() {
		b.asking = nil
	}
	b.listeners(s)
	err := converterOf(e.name)(b, s)
	if err == nil {
		err = b.surround(s)
	}
	if err != nil {
		s.errands = errands{}
	}
	switch {
	case err == nil:
		b.reportUnread(id, e, b.definition(e), e.child("multiInstanceLoopCharacteristics"))
	case s.Type == model.Start: // It stays the start, or the body would be said to have none.
		b.Fail(model.Problem{Node: id, Line: e.line}, err)
	default:
		b.Refuse(node, err)
	}
	return s
}

// then puts a helper between a step and its flows.
func (b *body) then(s *step, role string, node model.Node) *model.Node {
	helper := b.Helper(s.ID, role, node)
	b.Link(s.exit, helper)
	s.exit = helper
	return helper
}

func (b *body) gateway(s *step) error {
	s.Type = model.Gateway
	switch s.element.name {
	case "parallelGateway":
		s.Join, s.Split = model.And, model.And
	case "inclusiveGateway":
		s.Join, s.Split = model.Or, model.Or
	case "eventBasedGateway":
		s.Split = model.Race
		if isTrue(s.element.attr("instantiate")) || s.element.attr("eventGatewayType") == "Parallel" {
			return errors.New(
				"an event-based gateway cannot start an instance or wait for all its events; " +
					"use start events or a parallel gateway",
			)
		}
	}
	return nil
}

// implyStart begins a sub-process that has no start event at everything that nothing leads to.
func (b *body) implyStart(steps []*step) {
	scope := b.parent.converting.ID
	start := b.Helper(scope, "start", model.Node{Type: model.Start, Split: model.And})
	for _, s := range steps {
		if s.entered == 0 && s.AttachedTo == "" && !isTrue(s.element.attr("triggeredByEvent")) {
			b.Link(start, s.entry)
		}
	}
	if len(steps) == 0 {
		b.Link(start, b.Helper(scope, "end", model.Node{Type: model.End}))
		b.Warn(foreign.Assumed, scope, b.element.line, "the sub-process is empty, so it passes through")
	}
}
