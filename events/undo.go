package events

import "github.com/flowledger/flowledger/model"

var undoFacts = []factType{
	of[UndoKept]().since(2), of[UndoExpected]().since(2), of[WorkCutShort]().since(2), of[JobLapsed]().since(2),
	of[UndoOwed]().since(2), of[UndoBegan]().since(2), of[UndoEnded]().since(2), of[UndoFinished]().since(2),
	of[UndoAwaited]().since(2), of[UndoAwaitEnded]().since(2),
}

// StageUndo is that of an undo which has failed. Its incident outlasts the instance's end.
const StageUndo Stage = "undo"

// UndoNumber numbers an instance's undoable work from 1, in the order in which it was done.
type UndoNumber int

// UndoKept says how the work of a visit would be taken back. It needs no model, so it outlasts a migration.
type UndoKept struct {
	Step
	Number UndoNumber `json:"number"`
	// Type, Inputs, Attempts and Backoff are those of the job.
	Type     string          `json:"type,omitempty"`
	Inputs   model.Variables `json:"inputs,omitempty"`
	Attempts int             `json:"attempts,omitempty"`
	Backoff  model.Duration  `json:"backoff,omitempty"`
	// Failure says why the job could not be worked out.
	Failure string `json:"failure,omitempty"`
	// ChildID stands in place of a job for a call: that instance undoes its own work.
	ChildID string `json:"childId,omitempty"`
}

// UndoExpected precedes the start of an instance that can undo its work, anywhere below a waiting call.
type UndoExpected struct{ Step }

// WorkCutShort precedes the cancelling of visits whose work goes on elsewhere, and is to be undone: jobs that are
// leased, if they are still completed, and calls. Each call takes the next UndoNumber.
type WorkCutShort struct {
	Visits []VisitID `json:"visits"`
}

// JobLapsed means that the lease of a job which was cut short has run out.
type JobLapsed struct{ Step }

// UndoCause is why work is to be undone.
type UndoCause string

// The causes.
const (
	// UndoForEnd is an instance that was cancelled or rejected.
	UndoForEnd        UndoCause = "end"
	UndoForReturn     UndoCause = "return"
	UndoForCompensate UndoCause = "compensate"
	// UndoForCaller is a completed child whose call is being undone.
	UndoForCaller UndoCause = "caller"
	// UndoForCutShort is a job that was completed after all, or a child that did not complete.
	UndoForCutShort UndoCause = "cutShort"
)

// UndoSpan holds all kept work from one number to another, both included.
type UndoSpan struct {
	From UndoNumber `json:"from"`
	To   UndoNumber `json:"to"`
}

// UndoOwed means that some kept work is to be undone. Without Spans it only adds a cause to what is owed already.
type UndoOwed struct {
	Cause UndoCause `json:"cause"`
	// Spans are in ascending order.
	Spans []UndoSpan `json:"spans,omitempty"`
}

// UndoBegan takes up the newest work that is owed. Its Visit is a new id, under which its job is offered with the
// inputs that were kept.
type UndoBegan struct {
	Step
	Number  UndoNumber `json:"number"`
	ChildID string     `json:"childId,omitempty"`
}

// UndoEnded follows the completion of an undo's job, or its child's last undo.
type UndoEnded struct {
	Step
	// Skipped means that an admin has given it up instead.
	Skipped bool `json:"skipped,omitempty"`
}

// UndoFinished means that nothing is left to undo.
type UndoFinished struct{ Ending }

// UndoAwaited makes a visit wait for work to be undone: a compensate node, or one that would do that work again.
type UndoAwaited struct{ Step }

// UndoAwaitEnded lets it go on.
type UndoAwaitEnded struct{ Step }

// usesUndo reports whether a model has a compensate node, or a key of undoing on any other.
func usesUndo(m *model.Model) bool {
	for n := range m.AllNodes() {
		if n.Type == model.Compensate || n.Undo != nil || n.Target != "" {
			return true
		}
	}
	return false
}

// The stored names.

func (*UndoKept) EventType() string       { return "UndoKept" }
func (*UndoExpected) EventType() string   { return "UndoExpected" }
func (*WorkCutShort) EventType() string   { return "WorkCutShort" }
func (*JobLapsed) EventType() string      { return "JobLapsed" }
func (*UndoOwed) EventType() string       { return "UndoOwed" }
func (*UndoBegan) EventType() string      { return "UndoBegan" }
func (*UndoEnded) EventType() string      { return "UndoEnded" }
func (*UndoFinished) EventType() string   { return "UndoFinished" }
func (*UndoAwaited) EventType() string    { return "UndoAwaited" }
func (*UndoAwaitEnded) EventType() string { return "UndoAwaitEnded" }
