package instance

import (
	"slices"
	"time"

	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// undoing is what an instance keeps so that it can take its work back. Work is kept as it is done, becomes owed, and
// is then undone one piece at a time. An instance that has done no undoable work has none of this.
//
// It is replaced, never changed. Its lists are shared like those of [State], so they grow or are made anew.
type undoing struct {
	// kept and owed are in the order of their numbers, so the next to be undone is the last that is owed.
	kept, owed []*undoable
	// late holds the jobs that were cut short under a lease, and may yet be completed. Nothing is undone before them.
	late    []*lateJob
	current *undoRun
	undone  []undoneVisit

	last events.UndoNumber
	// underWay is set until nothing is left. Meanwhile, returned means that a return was among the causes, and ended
	// that the instance's end was.
	underWay, returned, ended bool
	// bytes is about the memory that all this has taken.
	bytes int
}

// undoable is one piece of work.
type undoable struct {
	events.UndoKept
	// seen holds the variables as the node left them, if its job has yet to be worked out from them.
	seen model.Variables
}

// lateJob is a visit as it was when it was cut short, with the variables that it saw.
type lateJob struct {
	Visit
	seen model.Variables
}

// undoRun is the work that is being undone. Its Visit holds its job, and is none of the instance's visits.
type undoRun struct {
	Visit
	work *undoable
}

type undoneVisit struct {
	visit events.VisitID
	at    time.Time
}

func (u *undoing) fork() *undoing {
	if u == nil {
		return nil
	}
	return edited(u, func(u *undoing) { u.kept, u.undone = slices.Clip(u.kept), slices.Clip(u.undone) })
}

func (u *undoing) weight() int {
	if u == nil {
		return 0
	}
	return u.bytes
}

// IsUndoing reports whether work is being undone, or is waiting to be.
func (s *State) IsUndoing() bool {
	return s.undo != nil && (s.undo.current != nil || len(s.undo.owed)+len(s.undo.late) > 0)
}

// HasUndo reports whether it has work that could be undone, or is being undone.
func (s *State) HasUndo() bool { return s.IsUndoing() || s.undo != nil && len(s.undo.kept) > 0 }

// Undoing lists, once each and in their turn, the nodes that are left to undo.
func (s *State) Undoing() []string {
	if !s.IsUndoing() {
		return nil
	}
	var nodes []string
	if s.undo.current != nil {
		nodes = append(nodes, s.undo.current.Node)
	}
	for _, job := range s.undo.late {
		nodes = append(nodes, job.Node)
	}
	for _, work := range slices.Backward(s.undo.owed) {
		nodes = append(nodes, work.Node)
	}
	return values.Union(nil, nodes)
}

// undoneAt says when the work of each visit was taken back.
func (s *State) undoneAt() map[events.VisitID]time.Time {
	if s.undo == nil {
		return nil
	}
	times := make(map[events.VisitID]time.Time, len(s.undo.undone))
	for _, undone := range s.undo.undone {
		times[undone.visit] = undone.at
	}
	return times
}

// currentUndo is nil if nothing is being undone just now.
func (s *State) currentUndo() *undoRun {
	if s.undo == nil {
		return nil
	}
	return s.undo.current
}

// IsUndo reports whether an id is that of the undo in hand.
func (s *State) IsUndo(id events.VisitID) bool {
	run := s.currentUndo()
	return run != nil && run.Step.Visit == id
}

// IsCutShort reports whether an id is that of a job which was cut short, and whose worker may still report.
func (s *State) IsCutShort(id events.VisitID) bool { return s.lateJob(id) != nil }

func (s *State) lateJob(id events.VisitID) *lateJob {
	if s.undo == nil {
		return nil
	}
	i := slices.IndexFunc(s.undo.late, func(job *lateJob) bool { return job.Step.Visit == id })
	if i < 0 {
		return nil
	}
	return s.undo.late[i]
}

// JobVisit finds what a job's id may stand for: a live visit, the undo in hand, or a job that was cut short.
func (s *State) JobVisit(id events.VisitID) *Visit {
	if v := s.Visit(id); v != nil || s.undo == nil {
		return v
	}
	if s.IsUndo(id) {
		return &s.undo.current.Visit
	}
	if job := s.lateJob(id); job != nil {
		return &job.Visit
	}
	return nil
}

// lacksUndoInputs reports whether the undo in hand has stopped because its job cannot be worked out.
func (s *State) lacksUndoInputs() bool {
	run := s.currentUndo()
	return run != nil && run.work.Failure != ""
}

// mendUndoInputs lets such an undo see the variables that an admin sets.
func (s *State) mendUndoInputs(variables model.Variables) {
	if s.lacksUndoInputs() {
		s.changeCurrentUndo(func(run *undoRun) {
			run.work = edited(run.work, func(w *undoable) { w.seen = merged(w.seen, variables) })
		})
	}
}

// renamed follows a migration.
func (u *undoing) renamed(node func(string) string) *undoing {
	rename := func(w *undoable) { w.Node = node(w.Node) }
	return edited(u, func(u *undoing) {
		u.kept, u.owed = editedAll(u.kept, rename), editedAll(u.owed, rename)
		u.late = editedAll(u.late, func(job *lateJob) { job.Node = node(job.Node) })
		if u.current != nil {
			u.current = edited(u.current, func(run *undoRun) { run.Node, run.work = node(run.Node), edited(run.work, rename) })
		}
	})
}

func editedAll[T any](list []*T, edit func(*T)) []*T {
	copies := make([]*T, len(list))
	for i, member := range list {
		copies[i] = edited(member, edit)
	}
	return copies
}
