// Package hold has the rules of a legal hold. It is a stream of its own, so that those who read an instance do not
// learn of it.
package hold

import (
	"time"

	"github.com/flowledger/flowledger/aggregates"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// State is the hold on one instance, whose id it has.
type State struct {
	ID string
	// Placed is nil while there is no hold. By and Since say who placed it, and when.
	Placed *events.HoldPlaced
	By     string
	Since  time.Time

	liftedAt time.Time
}

// New is a hold before its first event.
func New(id string) *State { return &State{ID: id} }

// Clone is a copy to which facts can be applied.
func (s *State) Clone() *State { return new(*s) }

// Weight is roughly the memory that the state takes, in bytes.
func (s *State) Weight() int { return 256 }

// Apply folds one fact into the state.
func (s *State) Apply(fact events.Fact, at time.Time, actor string) error {
	switch f := fact.(type) {
	case *events.HoldPlaced:
		s.Placed, s.By, s.Since = f, actor, at
	case *events.HoldLifted:
		s.Placed, s.liftedAt = nil, at
	case *events.DataErased, *events.Erased:
		s.Placed = nil
	default:
		return &aggregates.UnknownFactError{Kind: events.KindHold, ID: s.ID, Fact: fact}
	}
	return nil
}

// StoodSince reports whether the hold stands, or has at any time after the one given.
func (s *State) StoodSince(then time.Time) bool { return s.Placed != nil || s.liftedAt.After(then) }

// Place puts the hold on, or changes its reason.
func (s *State) Place(rootID, reason string) []events.Fact {
	if s.Placed != nil && s.Placed.Reason == reason {
		return nil
	}
	return []events.Fact{&events.HoldPlaced{Reason: reason, RootID: rootID}}
}

// Lift takes the hold off, if there is one.
func (s *State) Lift() ([]events.Fact, error) {
	if s.Placed == nil {
		return nil, nil
	}
	return []events.Fact{&events.HoldLifted{}}, nil
}

// Present is a hold that stands, as callers see it.
func (s *State) Present() api.Hold {
	return api.Hold{InstanceID: s.ID, RootID: s.Placed.RootID, Reason: s.Placed.Reason, By: s.By, Since: s.Since}
}
