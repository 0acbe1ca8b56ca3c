package instance

import (
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// forget leaves of the state only that its id is taken.
func (s *State) forget(at time.Time) {
	*s = State{ID: s.ID, Phase: api.StatusCancelled, EndedAt: at, Deleted: true, Erased: true}
}

// OverAt is when the instance ended, or was deleted without having ended. It is zero until then.
func (s *State) OverAt() time.Time {
	if s.Ended() {
		return s.EndedAt
	}
	return s.deletedAt
}

// HasCalled reports whether the instance's events name any child.
func (s *State) HasCalled() bool { return s.calls > 0 }

// Erase ends the instance's stream, whatever its state. Whether it may go depends on its whole family, which is counted
// for a top-level instance, and is for the caller to judge.
func (s *State) Erase(reason string, family int) []events.Fact {
	if s.Erased {
		return nil
	}
	erased := &events.InstanceErased{Ground: events.Ground{Reason: reason}, Instances: family}
	if s.Trigger != nil && !s.Trigger.Due.IsZero() {
		erased.Tick = &events.Tick{DefinitionID: s.DefinitionID, Trigger: *s.Trigger}
	}
	return []events.Fact{erased}
}
