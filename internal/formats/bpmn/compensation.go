package bpmn

import (
	"errors"
	"fmt"
	"slices"

	"github.com/flowledger/flowledger/internal/formats/foreign"
	"github.com/flowledger/flowledger/model"
)

// associate notes what each association joins, both ways. One may stand anywhere in the file.
func (f *file) associate(container *element) {
	for _, e := range container.children {
		switch {
		case e.space != standard:
		case e.name == "association":
			source, target := e.ref("sourceRef"), e.ref("targetRef")
			f.associated[source] = append(f.associated[source], target)
			f.associated[target] = append(f.associated[target], source)
		default:
			f.associate(e)
		}
	}
}

func (b *body) compensate(s *step, definition *element) {
	s.Type, s.Target = model.Compensate, definition.ref("activityRef")
	if isFalse(definition.attr("waitForCompletion")) {
		b.Warn(foreign.Assumed, s.ID, s.element.line, "it waits until the work is undone, whatever waitForCompletion says")
	}
}

func (s *step) isForCompensation() bool { return isTrue(s.element.attr("isForCompensation")) }

// takeHandlers makes each compensation handler the undo of its activity, and gives the steps that remain.
func (b *body) takeHandlers(steps []*step) []*step {
	gone := map[*model.Node]bool{}
	for _, s := range steps {
		if s.isForCompensation() && s.entered+s.outgoing > 0 {
			b.Refuse(s.Node, errors.New("a compensation handler has no sequence flows; remove them, or isForCompensation"))
		}
	}
	for _, event := range b.compensations {
		handler := b.handlerOf(event)
		if err := b.undoBy(event, handler); err != nil {
			b.Refuse(event.Node, err)
		} else {
			gone[event.Node] = true
		}
		if handler != nil && handler.Type != model.Unsupported {
			gone[handler.Node] = true
		}
	}
	b.Nodes = slices.DeleteFunc(b.Nodes, func(node *model.Node) bool { return gone[node] })
	b.Lines = slices.DeleteFunc(b.Lines, func(line model.Line) bool {
		from := b.steps[line.From]
		return from != nil && gone[from.Node]
	})
	return slices.DeleteFunc(steps, func(s *step) bool { return gone[s.Node] })
}

func (b *body) handlerOf(event *step) *step {
	for _, id := range b.associated[event.ID] {
		if s := b.steps[id]; s != nil && s.isForCompensation() {
			return s
		}
	}
	return nil
}

func (b *body) undoBy(event, handler *step) error {
	const instead = "undo the work on a path of its own"
	host := b.steps[event.AttachedTo]
	switch {
	case handler == nil:
		return errors.New(`the compensate event has no handler; associate it with a task that has isForCompensation="true"`)
	case host == nil:
		return fmt.Errorf("it is attached to %.130q, which is no activity beside it; correct attachedToRef", event.AttachedTo)
	case event.outgoing > 0:
		return errors.New("a compensate event leads to its handler by an association; remove its sequence flows")
	case host.Type == model.Unsupported || handler.Type == model.Unsupported:
		return nil // That one has the error.
	case handler.Type == model.Gateway:
		b.Warn(foreign.Dropped, host.ID, handler.element.line, "the compensation handler %q does nothing, so it is dropped",
			handler.ID)
		return nil
	case !isJob(host) || !isJob(handler):
		return errors.New("compensation runs here only for a service task, by another service task; " + instead)
	case handler.Each != nil || handler.entry != handler.Node || handler.exit != handler.Node:
		return errors.New("a compensation handler cannot repeat or have output parameters here; " + instead)
	case handler.Type == model.HTTP && host.Type != model.HTTP:
		return errors.New("an HTTP task can be the compensation handler only of another; " + instead)
	case host.Undo != nil:
		return fmt.Errorf("%.130q has a compensation handler already; keep one", host.ID)
	}
	host.Undo = &model.Undo{
		Job: handler.Job, Inputs: handler.Inputs, Attempts: handler.Attempts, Backoff: handler.Backoff,
		Connection: handler.Connection, Method: handler.Method, Path: handler.Path, Query: handler.Query,
		Body: handler.Body, Timeout: handler.Timeout, Outputs: handler.Outputs,
	}
	for i := range b.Problems {
		if b.Problems[i].Node == handler.ID {
			b.Problems[i].Node = host.ID
		}
	}
	b.Warn(foreign.Assumed, host.ID, handler.element.line,
		"%q becomes its undo, which also runs when the instance is cancelled, rejected or returned past it", handler.ID)
	return nil
}

func isJob(s *step) bool { return s.Type == model.Service || s.Type == model.HTTP }
