package instance

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

func (d *decision) beginCall(id events.VisitID, call *graph.Call) error {
	if d.Parent != nil && d.Parent.Depth >= model.MaxDepth {
		return fmt.Errorf("calls nest more than %d deep", model.MaxDepth)
	}
	inputs, err := d.evalAll(call.Inputs, d.viewFrom(id))
	if err != nil {
		return err
	}
	passed := d.shared(d.Values)
	if call.InheritVariables {
		passed = d.visible(id)
	}
	passed = merged(passed, inputs)
	if len(passed) == 0 {
		passed = nil
	}
	if err := d.room(0, values.Size(passed)); err != nil {
		return err
	}
	d.record(&events.ChildCalled{
		Step: d.step(id), ChildID: DerivedID(ByCall, d.ID, strconv.Itoa(d.calls)),
		DefinitionID: call.DefinitionID, Version: call.Version.Number,
		Variables: passed, Detached: !call.Waits,
	})
	return nil
}

// shared picks a package's data from variables.
func (s *State) shared(from model.Variables) model.Variables {
	if s.Package == nil {
		return nil
	}
	data := model.Variables{}
	for _, name := range s.Package.Shared {
		if value, set := from[name]; set {
			data[name] = value
		}
	}
	return data
}

// ChildOrigin is what the child of a waiting call begins with, apart from its version.
func (s *State) ChildOrigin(call *events.ChildCalled) events.Origin {
	parent := &events.Parent{InstanceID: s.ID, Visit: call.Visit, RootID: s.RootID(), Depth: 1, Detached: call.Detached}
	if s.Parent != nil {
		parent.Depth = s.Parent.Depth + 1
	}
	return events.Origin{
		DefinitionID: call.DefinitionID, BusinessKey: s.BusinessKey, Starter: s.Starter,
		Variables: call.Variables, Parent: parent, Package: s.Package,
	}
}

// HearChild tells a parent how its child has ended. It does nothing unless the parent still waits for it.
type HearChild struct {
	Child *State
	// Graph is the child's model. Without it, nothing of the child counts as restricted.
	Graph *graph.Graph `json:"-"`
}

func (c HearChild) decide(d *decision) error {
	child := c.Child
	v := d.Waiting(child.Parent.Visit, child.ID)
	switch {
	case v == nil:
	case child.Phase == api.StatusCompleted || child.Phase == api.StatusRejected:
		ended := &events.ChildEnded{
			Step: v.Step, ChildID: child.ID, Status: events.Status(child.Phase), Outcome: child.Outcome,
			Outputs: child.Outputs,
		}
		if len(child.Values) > 0 {
			ended.Variables = child.Values
		}
		return d.hearChild(ended, d.reportProvenance(v, child, c.Graph), child.HasUndo())
	case child.Deleted:
		d.failCall(v.Visit, fmt.Sprintf("its child %q was deleted; retry to start another", child.ID))
	case child.Ended():
		d.loseChild(v.Visit, fmt.Sprintf("its child %q was cancelled; retry to start another", child.ID), child.HasUndo())
	}
	return nil
}

// loseChild stops a call whose child will not report.
func (d *decision) loseChild(id events.VisitID, message string, hasUndo bool) {
	childID := d.Visit(id).Call.ChildID
	d.failCall(id, message)
	if hasUndo {
		d.keepChildUndo(id, childID, api.StatusCancelled)
	}
}

func (d *decision) hearChild(ended *events.ChildEnded, with Provenance, hasUndo bool) error {
	d.payload += values.Size(ended.Variables)
	d.record(ended)
	if hasUndo {
		d.keepChildUndo(ended.Visit, ended.ChildID, api.Status(ended.Status))
	}
	if err := d.adopt(with); err != nil {
		return err
	}
	if !d.Suspended {
		d.takeOutputs(ended.Visit)
	}
	return nil
}

// takeReportsKeptWhileSuspended leaves the calls whose children have ended meanwhile.
func (d *decision) takeReportsKeptWhileSuspended() {
	reported := d.selectVisits(func(v *Visit) bool {
		return v.report != nil && !d.hasIncident(v.Visit) && !d.isPostponed(v.Visit)
	})
	for _, id := range reported.visits {
		if d.Visit(id) != nil {
			d.takeOutputs(id)
		}
	}
}

// childOutputs is the variable under which a call's outputs find all that the child declares as such.
const childOutputs = "childOutputs"

// takeOutputs brings a child's results up, and leaves the call with its outcome.
func (d *decision) takeOutputs(id events.VisitID) {
	if err := d.beginStage(); err != nil {
		d.raise(id, events.StageOutputs, err)
		return
	}
	v, call := d.Visit(id), d.node(id).Spec.(*graph.Call)
	if api.Status(v.report.Status) == api.StatusRejected {
		d.leave(id, model.Reject)
		return
	}
	child := &State{Origin: d.Origin, Values: v.report.Variables}
	declared := map[string]any{}
	for _, name := range v.report.Outputs {
		declared[name] = child.Values[name]
	}
	whole := model.Variables{childOutputs: declared}
	outputs, err := d.evalAll(call.Outputs, view{consulted: &d.people, state: child, extra: whole})
	if err != nil {
		d.raise(id, events.StageOutputs, err)
		return
	}
	changed := d.shared(child.Values)
	for name, value := range changed {
		if values.Equal(value, v.passed[name]) {
			delete(changed, name)
		}
	}
	if call.ReturnVariables {
		changed = child.Values
	}
	outputs = merged(changed, outputs)
	if err := d.admit(outputs); err != nil {
		d.raise(id, events.StageOutputs, err)
		return
	}
	outcome := normal(v.report.Outcome)
	if len(outputs) > 0 {
		d.record(&events.VariablesSet{Step: v.Step, Variables: outputs})
	}
	d.leave(id, outcome)
}

// FailCall raises an incident for a child that cannot start.
type FailCall struct {
	Visit            events.VisitID
	ChildID, Message string
}

func (c FailCall) decide(d *decision) error {
	if d.Waiting(c.Visit, c.ChildID) != nil {
		d.failCall(c.Visit, c.Message)
	}
	return nil
}

func (d *decision) failCall(id events.VisitID, message string) {
	d.record(&events.CallFailed{Step: d.step(id), Message: clip(message)})
	d.raise(id, events.StageBegin, errors.New(message))
}

// CatchFromChild offers an error or escalation from below. It does nothing unless a node here catches it.
type CatchFromChild struct {
	Visit         events.VisitID
	ChildID, Code string
	Escalation    bool
}

func (c CatchFromChild) decide(d *decision) error {
	if d.Waiting(c.Visit, c.ChildID) == nil {
		return nil
	}
	nodeType := model.Error
	if c.Escalation {
		nodeType = model.Escalation
	}
	if found, caught := d.findCatcher(c.Visit, nodeType, c.Code); caught {
		d.record(&events.ChildThrew{Step: d.step(c.Visit), Code: c.Code, Escalation: c.Escalation})
		d.catch(found)
	}
	return nil
}
