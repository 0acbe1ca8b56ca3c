// Package instance holds the rules of a running workflow: tokens, work items,
// jobs, timers, messages and calls. [Decide] turns a command into facts, and
// [State.Apply] turns facts into state; neither reads a clock or a store.
package instance

import (
	"slices"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// State is an instance. Maps and pointers in it are replaced, never changed, so
// that [State.Clone] costs only as much as is live, however long the history.
type State struct {
	ID string
	// Origin follows renames and migrations. Its variables stay those of the start.
	events.Origin
	// Phase is pending, running or a final status, and empty before the first event.
	Phase                       api.Status
	Suspended, Faulted, Deleted bool
	StartedAt, EndedAt          time.Time
	// Erased means that nothing else is left, and that it counts as deleted.
	Erased    bool
	deletedAt time.Time

	// Values are the instance's variables, apart from the locals of scopes.
	Values  model.Variables
	Outputs []string
	// Outcome is what an end node gave to the caller.
	Outcome model.Outcome

	// Visits, Tokens and Items are live, oldest first.
	Visits    []Visit
	Tokens    []Token
	Items     []Item
	Incidents []*events.IncidentRaised
	kept      []*events.MessageReceived
	choices   api.Choices
	// pause is set while a run has more to do in a further append.
	pause *events.RunPaused

	// These only grow. Clones share them, which is safe because only one clone of a state is ever kept.
	past    []Visit
	closed  []Item
	undone  []events.VisitID
	readers events.People
	// adjusted says how tasks' people differed from those whom their rules named.
	adjusted []*events.PeopleAdjusted
	// editedAt holds, for each variable that has changed since an item was closed, how many had been by then.
	editedAt map[string]int
	// readPeople means that the history holds what the directory said of someone.
	readPeople bool
	// entered names the variables that people have set since the start.
	entered []string
	undo    *undoing
	// remindedAt is when someone last asked for a reminder.
	remindedAt time.Time
	// adding is the signer whose item is opened by the next fact.
	adding *api.Forwarding
	forms
	placing
	setback

	lastVisit events.VisitID
	lastItem  events.ItemNumber
	calls     int
}

// Token is on its way to a node or parked at its join.
type Token struct {
	events.Token
	halted bool
}

// Visit is a token's stay at a node.
type Visit struct {
	events.NodeEntered
	EnteredAt, LeftAt time.Time
	// Outcome is how it ended; for a live scope, what an end node has given it.
	Outcome model.Outcome
	exits   []events.Exit

	// What it waits for. A task with a deadline has Due too.
	Due      time.Time
	Awaits   string
	Job      *Job
	Call     *events.ChildCalled
	Delivery events.Fact

	task     *task
	each     *each
	reminder *events.ReminderSet
	// awaitsUndo holds it up until work has been undone. childUndoes is set on a call below which some can be.
	awaitsUndo, childUndoes bool
	// passed is what a call gave its child, and report what came back.
	passed model.Variables
	report *events.ChildEnded
}

// Job is a service's work.
type Job struct {
	*events.JobOffered
	Failures int
	// FreeAt is when it may be leased: after a back-off, or the end of the last lease.
	FreeAt    time.Time
	leaseHash string
}

func (j *Job) lease(f *events.JobActivated) { j.FreeAt, j.leaseHash = f.Until, f.LeaseHash }

func (j *Job) fail(f *events.JobFailed) {
	j.Failures, j.FreeAt, j.leaseHash = j.Failures+1, f.RetryAt, ""
}

// task is the progress of a task whose mode is not "any".
type task struct {
	mode      model.Mode
	queue     []string
	quorum    int
	approvals int
	// signed holds the people who have used their voice.
	signed []string
}

// each is the progress of a repeating node.
type each struct {
	*events.EachBegan
	started, done int
}

// New is an instance before its first event.
func New(id string) *State { return &State{ID: id} }

// RootID is the first of the instance's chain of callers, or its own id.
func (s *State) RootID() string {
	if s.Parent != nil {
		return s.Parent.RootID
	}
	return s.ID
}

// Clone is a copy to which facts can be applied. Of the clones of one state, only the last may be kept.
func (s *State) Clone() *State {
	clone := *s
	clone.Visits, clone.Tokens, clone.Items = withRoom(s.Visits), withRoom(s.Tokens), withRoom(s.Items)
	clone.Incidents, clone.kept = slices.Clone(s.Incidents), slices.Clone(s.kept)
	return &clone
}

// Fork is a copy that shares nothing that grows, for a decision whose result is thrown away.
func (s *State) Fork() *State {
	fork := *s
	fork.past, fork.closed, fork.undone = slices.Clip(s.past), slices.Clip(s.closed), slices.Clip(s.undone)
	fork.readers = events.People{UserIDs: slices.Clip(s.readers.UserIDs), GroupIDs: slices.Clip(s.readers.GroupIDs)}
	fork.adjusted, fork.undo = slices.Clip(s.adjusted), s.undo.fork()
	return &fork
}

func withRoom[T any](list []T) []T { return append(make([]T, 0, len(list)+1), list...) }

// Exists reports whether the instance has been created and not deleted.
func (s *State) Exists() bool { return s.Phase != "" && !s.Deleted }

// Ended reports whether its status is final.
func (s *State) Ended() bool { return !s.EndedAt.IsZero() }

// Status is where the instance stands.
func (s *State) Status() api.Status { return StatusOf(s.Phase, s.Suspended, s.Faulted) }

// StatusOf is the status of an instance in a phase.
func StatusOf(phase api.Status, suspended, faulted bool) api.Status {
	switch {
	case phase != api.StatusRunning:
		return phase
	case suspended:
		return api.StatusSuspended
	case faulted:
		return api.StatusFaulted
	}
	return phase
}

// Weight is roughly the memory that the state takes, in bytes, apart from variables.
func (s *State) Weight() int {
	return 1024 + 512*(cap(s.Visits)+cap(s.past)+cap(s.Items)+cap(s.closed)) + s.commentBytes + s.undo.weight()
}

// Visit finds a live visit, or gives nil. The pointer is good until the next fact is applied.
func (s *State) Visit(id events.VisitID) *Visit {
	if i, found := s.visitIndex(id); found {
		return &s.Visits[i]
	}
	return nil
}

func (s *State) visitIndex(id events.VisitID) (int, bool) {
	low, high := 0, len(s.Visits)
	for low < high {
		if middle := (low + high) / 2; s.Visits[middle].Visit < id {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low, low < len(s.Visits) && s.Visits[low].Visit == id
}

// allVisits holds past and live visits; that with id n is at n-1. An id that an undo took has an empty one.
func (s *State) allVisits() []Visit {
	all := make([]Visit, s.lastVisit)
	for _, list := range [...][]Visit{s.past, s.Visits} {
		for i := range list {
			all[list[i].Visit-1] = list[i]
		}
	}
	return all
}

// Item finds a work item, open or closed, or gives nil.
func (s *State) Item(number events.ItemNumber) *Item {
	for _, list := range [...][]Item{s.Items, s.closed} {
		for i := range list {
			if list[i].Number == number {
				return &list[i]
			}
		}
	}
	return nil
}

// openItems lists the numbers of a visit's open items.
func (s *State) openItems(visit events.VisitID) []events.ItemNumber {
	var numbers []events.ItemNumber
	for i := range s.Items {
		if s.Items[i].Visit == visit {
			numbers = append(numbers, s.Items[i].Number)
		}
	}
	return numbers
}

func (s *State) hasIncident(visit events.VisitID) bool {
	return slices.ContainsFunc(s.Incidents, func(incident *events.IncidentRaised) bool { return incident.Visit == visit })
}

// Waiting finds the live visit that waits for a child, or gives nil.
func (s *State) Waiting(visit events.VisitID, childID string) *Visit {
	if v := s.Visit(visit); s.Exists() && v != nil && v.Call != nil && v.Call.ChildID == childID {
		return v
	}
	return nil
}
