// Package addressees remembers whom a message was for, so that its repeat reaches nobody who has begun to wait since.
package addressees

import (
	"time"

	"github.com/flowledger/flowledger/aggregates"
	"github.com/flowledger/flowledger/events"
)

// State is one message.
type State struct {
	ID string
	// Addressed is nil before the first event, and once a request that heard the message is erased.
	Addressed *events.MessageAddressed
}

// New is a message before its first event.
func New(id string) *State { return &State{ID: id} }

// Clone is a copy to which facts can be applied.
func (s *State) Clone() *State { return new(*s) }

// Weight is roughly the memory that the state takes, in bytes.
func (s *State) Weight() int { return 256 }

// Apply folds one fact into the state.
func (s *State) Apply(fact events.Fact, _ time.Time, _ string) error {
	switch f := fact.(type) {
	case *events.MessageAddressed:
		s.Addressed = f
	case *events.DataErased, *events.Erased:
		s.Addressed = nil
	default:
		return &aggregates.UnknownFactError{Kind: events.KindAddressees, ID: s.ID, Fact: fact}
	}
	return nil
}
