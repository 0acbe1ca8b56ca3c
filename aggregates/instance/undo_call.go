package instance

import (
	"slices"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// To its caller, all of a child's work is one piece. When that has its turn, the child undoes its own and reports.

// ExpectUndo tells a waiting call that an instance which can undo its work is about to start below it. So the call
// knows, whenever it is cut short, whether there is anything to wait for.
type ExpectUndo struct {
	Visit   events.VisitID
	ChildID string
}

func (c ExpectUndo) decide(d *decision) error {
	if c.IsNewsTo(d.State) {
		d.record(&events.UndoExpected{Step: d.step(c.Visit)})
	}
	return nil
}

// IsNewsTo reports whether the command would change an instance.
func (c ExpectUndo) IsNewsTo(s *State) bool {
	v := s.Waiting(c.Visit, c.ChildID)
	return v != nil && !v.Call.Detached && !v.childUndoes
}

// keepChildUndo follows the report of a child that has work to undo. One that did not complete has begun with that.
func (d *decision) keepChildUndo(id events.VisitID, childID string, ended api.Status) {
	if d.preview != nil {
		return
	}
	d.record(&events.UndoKept{Step: d.step(id), Number: d.nextUndoNumber(), ChildID: childID})
	if ended != api.StatusCompleted {
		d.oweNewest()
	}
}

// AwaitsUndoOf reports whether it is a child's turn to undo its work.
func (s *State) AwaitsUndoOf(childID string) bool {
	run := s.currentUndo()
	return run != nil && run.work.ChildID == childID
}

// KeepsUndoOf reports whether the instance will see to it that a child's work is undone, if it has to be.
func (s *State) KeepsUndoOf(childID string) bool {
	ofChild := func(work *undoable) bool { return work.ChildID == childID }
	return s.undo != nil &&
		(s.AwaitsUndoOf(childID) || slices.ContainsFunc(s.undo.kept, ofChild) || slices.ContainsFunc(s.undo.owed, ofChild))
}

// UndoForCaller makes a child take back all that it has done. One that has not ended is cancelled.
type UndoForCaller struct{}

func (UndoForCaller) decide(d *decision) error {
	if !d.Ended() {
		return CancelForCaller.decide(d)
	}
	d.owe(events.UndoForCaller, anyWork)
	return nil
}

// CancelForCaller ends a child that its caller no longer waits for.
var CancelForCaller = Cancel{Comment: "the call that started it is over"}

// HearUndone tells a parent that a child has nothing left to undo. It does nothing unless the parent waits for that.
type HearUndone struct{ ChildID string }

func (c HearUndone) decide(d *decision) error {
	if d.AwaitsUndoOf(c.ChildID) {
		d.record(&events.UndoEnded{Step: d.undo.current.Step})
	}
	return nil
}
