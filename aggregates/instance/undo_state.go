package instance

import (
	"cmp"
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
	return Union(nil, nodes)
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

func (s *State) changeUndo(edit func(*undoing)) { s.undo = edited(cmp.Or(s.undo, &undoing{}), edit) }

func (s *State) changeCurrentUndo(edit func(*undoRun)) {
	if s.currentUndo() != nil {
		s.changeUndo(func(u *undoing) { u.current = edited(u.current, edit) })
	}
}

func (s *State) applyUndo(fact events.Fact, at time.Time) bool {
	switch f := fact.(type) {
	case *events.UndoKept:
		s.keepUndo(f)
	case *events.UndoExpected:
		s.change(f.Visit, func(v *Visit) { v.childUndoes = true })
	case *events.WorkCutShort:
		s.changeUndo(func(u *undoing) { s.noteCutShort(u, f.Visits) })
	case *events.JobLapsed:
		s.dropLateJob(f.Visit)
	case *events.UndoOwed:
		s.changeUndo(func(u *undoing) { u.owe(f) })
	case *events.UndoBegan:
		s.lastVisit = f.Visit
		s.changeUndo(func(u *undoing) { u.begin(f) })
	case *events.UndoEnded:
		s.dropIncidents(func(incident *events.IncidentRaised) bool { return incident.Visit == f.Visit })
		s.changeUndo(func(u *undoing) { u.end(f, at) })
	case *events.UndoFinished:
		s.changeUndo(func(u *undoing) { u.underWay, u.returned, u.ended = false, false, false })
	case *events.UndoAwaited:
		s.change(f.Visit, func(v *Visit) { v.awaitsUndo = true })
	case *events.UndoAwaitEnded:
		s.change(f.Visit, func(v *Visit) { v.awaitsUndo = false })
	default:
		return false
	}
	return true
}

func (s *State) keepUndo(f *events.UndoKept) {
	work := &undoable{UndoKept: *f}
	if f.Failure != "" {
		work.seen = s.leftBy(f.Visit)
	}
	s.dropLateJob(f.Visit)
	s.changeUndo(func(u *undoing) {
		u.kept, u.last = append(u.kept, work), f.Number
		u.bytes += 256 + values.Size(f.Inputs) + values.Size(work.seen)
	})
}

// leftBy holds the variables as a visit whose job has just been completed leaves them.
func (s *State) leftBy(id events.VisitID) model.Variables {
	if job := s.lateJob(id); job != nil {
		return job.seen
	}
	return s.visible(id)
}

func (s *State) noteCutShort(u *undoing, ids []events.VisitID) {
	u.underWay, u.late, u.owed = true, slices.Clip(u.late), slices.Clip(u.owed)
	for _, id := range ids {
		switch v := s.Visit(id); {
		case v == nil:
		case v.Call != nil:
			u.last++
			u.owed = append(u.owed, &undoable{UndoKept: events.UndoKept{Step: v.Step, Number: u.last, ChildID: v.Call.ChildID}})
		case v.Job != nil:
			u.late = append(u.late, &lateJob{Visit: *v, seen: s.visible(id)})
		}
	}
}

func (s *State) dropLateJob(id events.VisitID) {
	if job := s.lateJob(id); job != nil {
		s.changeUndo(func(u *undoing) {
			u.late = slices.DeleteFunc(slices.Clone(u.late), func(other *lateJob) bool { return other == job })
		})
	}
}

func (u *undoing) owe(f *events.UndoOwed) {
	u.underWay = true
	u.returned, u.ended = u.returned || f.Cause == events.UndoForReturn, u.ended || f.Cause == events.UndoForEnd
	var kept []*undoable
	owed, spans := slices.Clone(u.owed), f.Spans
	for _, work := range u.kept {
		for len(spans) > 0 && spans[0].To < work.Number {
			spans = spans[1:]
		}
		if len(spans) > 0 && spans[0].From <= work.Number {
			owed = append(owed, work)
		} else {
			kept = append(kept, work)
		}
	}
	slices.SortFunc(owed, func(a, b *undoable) int { return cmp.Compare(a.Number, b.Number) })
	u.kept, u.owed = kept, owed
}

func (u *undoing) begin(f *events.UndoBegan) {
	if last := len(u.owed) - 1; last >= 0 {
		u.current = &undoRun{Visit: Visit{NodeEntered: events.NodeEntered{Step: f.Step}}, work: u.owed[last]}
		u.owed = u.owed[:last]
	}
}

func (u *undoing) end(f *events.UndoEnded, at time.Time) {
	if u.current != nil && !f.Skipped {
		u.undone = append(u.undone, undoneVisit{u.current.work.Visit, at})
	}
	u.current = nil
}

// applyUndoJob takes the facts of those jobs that belong to no live visit.
func (s *State) applyUndoJob(fact events.Fact) bool {
	stepped, isStepped := fact.(events.Stepped)
	if !isStepped {
		return false
	}
	id := stepped.Where().Visit
	if s.IsUndo(id) {
		return s.applyCurrentUndoJob(fact)
	}
	job := s.lateJob(id)
	if job == nil {
		return false
	}
	switch f := fact.(type) {
	case *events.JobCompleted: // The instance has gone another way, so only the undo gets the result.
		s.dropLateJob(id)
		completed := &lateJob{Visit: job.Visit, seen: merged(job.seen, f.Variables)}
		s.changeUndo(func(u *undoing) { u.late = append(u.late, completed) })
	case *events.JobFailed:
		s.dropLateJob(id)
	default:
		return false
	}
	return true
}

func (s *State) applyCurrentUndoJob(fact events.Fact) bool {
	switch f := fact.(type) {
	case *events.JobOffered:
		s.changeCurrentUndo(func(run *undoRun) { run.offer(f) })
	case *events.JobActivated:
		s.changeCurrentUndo(func(run *undoRun) { run.Job = edited(run.Job, func(job *Job) { job.lease(f) }) })
	case *events.JobFailed:
		s.changeCurrentUndo(func(run *undoRun) {
			run.Job = edited(run.Job, func(job *Job) { job.fail(f) })
			if f.RetryAt.IsZero() {
				run.Job = nil
			}
		})
	default:
		return false
	}
	return true
}

// offer gives the job the inputs that were kept, unless they could not be worked out until now.
func (run *undoRun) offer(f *events.JobOffered) {
	if run.work.Failure != "" {
		run.work = edited(run.work, func(w *undoable) { w.Type, w.Inputs, w.Failure, w.seen = f.Type, f.Inputs, "", nil })
	}
	run.Job = &Job{JobOffered: &events.JobOffered{Step: f.Step, Type: f.Type, Inputs: run.work.Inputs}}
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
