package instance

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// keepJobUndo records how a job that has just been completed would be taken back. What cannot be worked out does not
// stop the instance, which may never need it: it is an incident when its turn comes.
func (d *decision) keepJobUndo(step events.Step, from view) {
	kept := &events.UndoKept{Step: step, Number: d.nextUndoNumber()}
	err := d.workOutUndo(kept, from)
	if err != nil {
		kept.Inputs, kept.Failure = nil, clip(err.Error())
	}
	d.record(kept)
}

func (d *decision) nextUndoNumber() events.UndoNumber {
	if d.undo == nil {
		return 1
	}
	return d.undo.last + 1
}

// undoOf is nil also for a node that a migration has left behind.
func (d *decision) undoOf(id string) *graph.Undo {
	if node := d.Graph.Node(id); node != nil {
		return node.Undo()
	}
	return nil
}

func (d *decision) workOutUndo(into *events.UndoKept, from view) (err error) {
	undo := d.undoOf(into.Node)
	if undo == nil {
		return fmt.Errorf("version %d does not say how to undo %q", d.Version, into.Node)
	}
	into.Type, into.Attempts, into.Backoff = undo.Job, undo.Attempts, undo.Backoff
	// It has an allowance of its own, since it cannot be left to a further append.
	work, before := d.work, d.workBefore
	d.work, d.workBefore = 0, 0
	defer func() { d.work, d.workBefore = work+d.work, before+d.work }()
	if undo.Request == nil {
		into.Inputs, err = d.inputsFrom(undo.Inputs, from)
		return err
	}
	into.Backoff = cmp.Or(undo.Backoff, defaultRequestBackoff)
	into.Inputs, err = d.requestInputs(undo.Request, from)
	return err
}

// viewOf is what an expression sees of variables that are no longer the instance's.
func (d *decision) viewOf(variables model.Variables) view {
	return view{consulted: &d.people, state: &State{Origin: d.Origin, Values: variables}, graph: d.Graph}
}

// cutShort notes which of the visits that are about to be cancelled have work going on elsewhere that can be undone.
func (d *decision) cutShort(ids []events.VisitID) {
	var going []events.VisitID
	for _, id := range ids {
		v := d.Visit(id)
		leased := v.Job != nil && v.Job.leaseHash != "" && d.Now.Before(v.Job.FreeAt)
		if v.Call != nil && v.childUndoes || leased && d.node(id).Undo() != nil {
			going = append(going, id)
		}
	}
	if len(going) > 0 && d.preview == nil {
		d.record(&events.WorkCutShort{Visits: going})
	}
}

// completeLateJob takes the result of a job that was cut short, only to undo it.
func (d *decision) completeLateJob(id events.VisitID, variables model.Variables) {
	step := d.JobVisit(id).Step
	d.record(&events.JobCompleted{Step: step, Variables: variables})
	d.keepJobUndo(step, d.viewOf(d.leftBy(id)))
	d.oweNewest()
}

// completeLateJobWithoutResult owes an undo that begins as an incident: the work was done, but an undo that lacked its
// result might take back something else.
func (d *decision) completeLateJobWithoutResult(id events.VisitID, failure string) {
	step := d.JobVisit(id).Step
	d.record(&events.JobCompleted{Step: step})
	kept := &events.UndoKept{Step: step, Number: d.nextUndoNumber()}
	_ = d.workOutUndo(kept, d.viewOf(d.leftBy(id))) // A retry works out the inputs anew.
	kept.Inputs, kept.Failure = nil, clip(failure)
	d.record(kept)
	d.oweNewest()
}

func (d *decision) oweNewest() {
	newest := d.undo.last
	d.record(&events.UndoOwed{Cause: events.UndoForCutShort, Spans: []events.UndoSpan{{From: newest, To: newest}}})
}

// lapseIfDue stops waiting for a job that was cut short, once its worker can no longer report.
func (d *decision) lapseIfDue(id events.VisitID) {
	if job := d.lateJob(id); job != nil && !d.Now.Before(job.Job.FreeAt) {
		d.record(&events.JobLapsed{Step: job.Step})
	}
}

func anyWork(*undoable) bool { return true }

// owe makes some of the kept work due to be undone.
func (d *decision) owe(cause events.UndoCause, chosen func(*undoable) bool) {
	if !d.HasUndo() || d.preview != nil {
		return
	}
	owed, adjoins := &events.UndoOwed{Cause: cause}, false
	d.work += (len(d.undo.kept) + len(d.undo.owed)) / entriesPerUnit
	for _, work := range d.undo.kept {
		takes := chosen(work)
		if takes && adjoins {
			owed.Spans[len(owed.Spans)-1].To = work.Number
		} else if takes {
			owed.Spans = append(owed.Spans, events.UndoSpan{From: work.Number, To: work.Number})
		}
		adjoins = takes
	}
	if len(owed.Spans) > 0 || d.IsUndoing() && (cause == events.UndoForEnd || cause == events.UndoForReturn) {
		d.payload += 32 * len(owed.Spans)
		d.record(owed)
	}
}

// undoNext begins whatever undoing is now due. Like settle, it reads that from the state.
func (d *decision) undoNext() {
	if d.undo == nil || d.preview != nil {
		return
	}
	if (d.Phase == api.StatusCancelled || d.Phase == api.StatusRejected) && !d.undo.ended {
		d.owe(events.UndoForEnd, anyWork)
	}
	switch u := d.undo; {
	case u.current != nil || len(u.late) > 0:
	case len(u.owed) > 0:
		d.beginUndo(u.owed[len(u.owed)-1])
	case u.underWay:
		d.record(&events.UndoFinished{Ending: d.ending()})
	}
}

func (d *decision) beginUndo(work *undoable) {
	step := events.Step{Visit: d.lastVisit + 1, Node: work.Node}
	d.record(&events.UndoBegan{Step: step, Number: work.Number, ChildID: work.ChildID})
	switch {
	case work.Failure != "":
		d.stopUndo(undoLacksInputs(errors.New(work.Failure)))
	case work.ChildID == "":
		d.record(&events.JobOffered{Step: step, Type: work.Type})
	}
}

func undoLacksInputs(cause error) error {
	return fmt.Errorf("its undo cannot be worked out; set the variables that it reads and retry, or skip it: %w", cause)
}

// stopUndo raises the incident of the undo in hand. Older work waits behind it.
func (d *decision) stopUndo(cause error) {
	d.record(&events.IncidentRaised{Step: d.undo.current.Step, Stage: events.StageUndo, Message: clip(cause.Error())})
}

func (s *State) undoHasStopped() bool {
	run := s.currentUndo()
	return run != nil && s.hasIncident(run.Step.Visit)
}

// retryUndo offers the job of the undo in hand anew.
func (d *decision) retryUndo() {
	run := d.undo.current
	offered := &events.JobOffered{Step: run.Step, Type: run.work.Type}
	if run.work.Failure != "" {
		anew := events.UndoKept{Step: run.Step}
		if err := d.workOutUndo(&anew, d.viewOf(run.work.seen)); err != nil {
			d.stopUndo(undoLacksInputs(err))
			return
		}
		offered.Type, offered.Inputs = anew.Type, anew.Inputs
	}
	d.record(offered)
}

// completeUndo takes the result of an undo's job. Its variables count only while the instance runs.
func (d *decision) completeUndo(variables model.Variables, files []events.FieldFile) error {
	if d.Ended() {
		variables, files = nil, nil
	}
	if err := d.admit(variables); err != nil {
		return err
	}
	step := d.undo.current.Step
	d.record(&events.JobCompleted{Step: step, Variables: variables})
	if err := d.recordFiles(files); err != nil {
		return err
	}
	d.recompute(variables)
	d.record(&events.UndoEnded{Step: step})
	return nil
}

// SkipUndo gives up an undo that has an incident, so that older work can be undone.
type SkipUndo struct{}

func (SkipUndo) decide(d *decision) error {
	if !d.undoHasStopped() {
		return api.WrongState.Errorf("cannot skip an undo: none of instance %q has an incident", d.ID)
	}
	d.record(&events.UndoEnded{Step: d.undo.current.Step, Skipped: true})
	return nil
}

// undoGate says which nodes have to wait for what is being undone.
type undoGate struct {
	nodes    []string
	returned bool
}

func (d *decision) undoGate() undoGate {
	if !d.IsUndoing() || d.preview != nil {
		return undoGate{}
	}
	d.work += (len(d.undo.owed) + len(d.undo.late)) / 4
	return undoGate{nodes: d.Undoing(), returned: d.undo.returned}
}

// holds keeps a node from doing again what has yet to be undone. After a return the request may take another way to
// the same budget or stock, so then every node with an undo waits.
func (g undoGate) holds(node *graph.Node) bool {
	switch node.Type {
	case model.Compensate:
		return len(g.nodes) > 0
	case model.Service, model.HTTP, model.Call:
		return g.returned && node.Undo() != nil || slices.Contains(g.nodes, node.ID)
	}
	return false
}

// awaitUndo makes a visit wait if it has to, and reports whether it does.
func (d *decision) awaitUndo(id events.VisitID, node *graph.Node) bool {
	waits := d.undoGate().holds(node)
	if waits {
		d.record(&events.UndoAwaited{Step: d.step(id)})
	}
	return waits
}

// passUndoGate takes on the oldest visit that has waited for work to be undone, and need not any longer.
func (d *decision) passUndoGate() bool {
	if d.undo == nil || !slices.ContainsFunc(d.Visits, func(v Visit) bool { return v.awaitsUndo }) {
		return false
	}
	gate := d.undoGate()
	i := slices.IndexFunc(d.Visits, func(v Visit) bool { return v.awaitsUndo && !gate.holds(d.Graph.Node(v.Node)) })
	if i >= 0 {
		d.endUndoWait(d.Visits[i].Visit)
	}
	return i >= 0
}

func (d *decision) endUndoWait(id events.VisitID) {
	d.record(&events.UndoAwaitEnded{Step: d.step(id)})
	if d.node(id).Type == model.Compensate {
		d.leave(id, "")
	} else {
		d.begin(id)
	}
}
