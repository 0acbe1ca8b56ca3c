package instance

import (
	"fmt"
	"maps"
	"time"

	"github.com/flowledger/flowledger/aggregates"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// Apply folds one fact into the state. It needs no model. It fails for a fact that is not an instance's, or that
// rests on one which a damaged log has lost, and may then have changed part of the state.
func (s *State) Apply(fact events.Fact, at time.Time, actor string) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%T does not follow from the events before it: %v", fact, cause)
		}
	}()
	if then, importing := s.Backdating(); importing {
		at, actor = then.At, then.By
	}
	if s.Erased || s.applyFlow(fact, at) || s.applyWork(fact, at, actor) || s.applyLifecycle(fact, at, actor) ||
		s.applyWait(fact) || s.applyForms(fact, at, actor) || s.applyReminder(fact) || s.applyUndo(fact, at) ||
		s.applyPlacing(fact, at, actor) {
		return nil
	}
	return &aggregates.UnknownFactError{Kind: events.KindInstance, ID: s.ID, Fact: fact}
}

func (s *State) applyLifecycle(fact events.Fact, at time.Time, actor string) bool {
	switch f := fact.(type) {
	case *events.InstanceCreated:
		s.begin(f.Origin)
		s.Phase, s.choices = api.StatusPending, api.Choices(f.Choices)
	case *events.InstanceStarted:
		if f.Origin != nil {
			s.begin(*f.Origin)
		}
		s.Phase, s.StartedAt, s.choices = api.StatusRunning, at, api.Choices{}
	case *events.InstanceSuspended:
		s.Suspended = true
	case *events.InstanceResumed:
		s.Suspended = false
	case *events.InstanceFaulted:
		s.Faulted = true
	case *events.InstanceRecovered:
		s.Faulted = false
	case *events.InstanceRetried:
		s.Incidents = nil
		for i := range s.Tokens {
			s.Tokens[i].halted = false
		}
	case *events.InstanceRelabelled:
		s.Name, s.BusinessKey = f.Name, f.BusinessKey
	case *events.InstanceMigrated:
		s.migrate(f)
	case *events.InstanceCompleted:
		s.end(api.StatusCompleted, at)
		s.Outputs = f.Outputs
	case *events.InstanceRejected:
		s.end(api.StatusRejected, at)
		s.rejectedAt = f.Node
	case *events.InstanceCancelled:
		s.end(api.StatusCancelled, at)
		s.noteCancel(f, actor)
	case *events.InstanceDeleted:
		s.Deleted, s.deletedAt, s.undo = true, at, nil
	case *events.InstanceErased, *events.DataErased, *events.Erased:
		if events.ErasesInstance(fact) {
			s.forget(at)
		}
	case *events.VariablesPatched:
		s.noteEdits(f.Variables)
		s.Values = merged(s.Values, f.Variables)
		s.noteEntered(f.Variables)
		s.mendUndoInputs(f.Variables)
	case *events.VariablesRemoved:
		s.Values = maps.Clone(s.Values)
		for _, name := range f.Names {
			s.noteEdits(model.Variables{name: nil})
			delete(s.Values, name)
		}
	case *events.OrganisationConsulted:
		s.readPeople = s.readPeople || len(f.People)+len(f.Groups) > 0
	case *events.DirectoryConsulted: // Only what-if reads it.
	default:
		return false
	}
	return true
}

func (s *State) begin(origin events.Origin) {
	s.Origin, s.Values = origin, merged(origin.Defaults, origin.Variables)
}

func (s *State) end(status api.Status, at time.Time) {
	s.Phase, s.EndedAt, s.Suspended, s.Faulted = status, at, false, false
	s.Visits, s.Tokens, s.Items, s.kept, s.pause = nil, nil, nil, nil, nil
	s.dropIncidents(func(incident *events.IncidentRaised) bool { return incident.Stage != events.StageUndo })
}

// cancelled is the outcome of a visit that was cut short.
const cancelled model.Outcome = "cancelled"

// merged is base with changes on top. It changes neither, and may return either.
func merged[M ~map[string]V, V any](base, changes M) M {
	if len(changes) == 0 {
		return base
	}
	if len(base) == 0 {
		return changes
	}
	both := maps.Clone(base)
	maps.Copy(both, changes)
	return both
}
