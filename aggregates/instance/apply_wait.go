package instance

import (
	"slices"
	"time"

	"github.com/flowledger/flowledger/events"
)

func (s *State) applyWait(fact events.Fact) bool {
	if s.undo != nil && s.applyUndoJob(fact) {
		return true
	}
	switch f := fact.(type) {
	case *events.TimerSet:
		s.change(f.Visit, func(v *Visit) { v.Due = f.Due })
	case *events.TimerFired:
		s.change(f.Visit, (*Visit).wake)
	case *events.ConditionMet:
		s.change(f.Visit, (*Visit).wake)
	case *events.DeadlinePassed:
		s.change(f.Visit, (*Visit).wake)

	case *events.JobOffered:
		s.change(f.Visit, func(v *Visit) { v.Job = &Job{JobOffered: f} })
	case *events.JobActivated:
		s.changeJob(f.Visit, func(job *Job) { job.lease(f) })
	case *events.ConnectionCalled: // The fact that follows it completes or fails the job.
	case *events.JobCompleted:
		s.change(f.Visit, (*Visit).wake)
		s.assign(f.Visit, f.Variables)
	case *events.JobFailed:
		if f.RetryAt.IsZero() {
			s.change(f.Visit, (*Visit).wake)
		}
		s.changeJob(f.Visit, func(job *Job) { job.fail(f) })

	case *events.MessageAwaited:
		s.change(f.Visit, func(v *Visit) { v.Awaits = f.Name })
	case *events.MessageReceived:
		if len(f.Visits) == 0 {
			s.kept = append(s.kept, f)
		}
		for _, id := range f.Visits {
			s.change(id, (*Visit).wake)
			s.assign(id, f.Variables)
		}
	case *events.KeptMessageUsed:
		if i := s.keptIndex(f.Name); i >= 0 {
			s.assign(f.Visit, s.kept[i].Variables)
			if !f.Shared {
				s.kept = slices.Delete(s.kept, i, i+1)
			}
		}
		s.change(f.Visit, (*Visit).wake)
	case *events.MessageSent:
		s.change(f.Visit, func(v *Visit) { v.Delivery = f })
	case *events.EscalationRaised:
		s.change(f.Visit, func(v *Visit) { v.Delivery = f })
	case *events.DeliveryConfirmed:
		s.change(f.Visit, (*Visit).wake)

	case *events.ChildCalled:
		s.calls++
		s.change(f.Visit, func(v *Visit) { v.Call, v.passed, v.report, v.childUndoes = f, f.Variables, nil, false })
	case *events.ChildEnded:
		s.change(f.Visit, func(v *Visit) { v.Call, v.report = nil, f })
	case *events.CallFailed:
		s.change(f.Visit, (*Visit).wake)
	case *events.ChildThrew: // The facts that follow it cancel the call and enter the node that catches.
	default:
		return false
	}
	return true
}

// wake ends whatever the visit waits for. A watcher that has fired is a visit like any other.
func (v *Visit) wake() {
	v.Due, v.Awaits, v.Job, v.Call, v.Delivery, v.Watch = time.Time{}, "", nil, nil, nil, 0
}

func (s *State) changeJob(id events.VisitID, edit func(*Job)) {
	if v := s.Visit(id); v != nil && v.Job != nil {
		job := *v.Job
		edit(&job)
		v.Job = &job
	}
}

func (s *State) keptIndex(name string) int {
	return slices.IndexFunc(s.kept, func(message *events.MessageReceived) bool { return message.Name == name })
}
