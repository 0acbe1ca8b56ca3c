package instance

import (
	"cmp"
	"slices"
	"time"

	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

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
