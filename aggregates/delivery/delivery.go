// Package delivery remembers whom a message with an idempotency key has reached, so that its repeat reaches nobody
// who has begun to wait since.
package delivery

import (
	"time"

	"github.com/flowledger/flowledger/aggregates"

	"github.com/flowledger/flowledger/events"
)

// State is one message.
type State struct {
	ID string
	// Delivered is nil until the message has reached all that it was for.
	Delivered *events.MessageDelivered
}

// New is a message before its first event.
func New(id string) *State { return &State{ID: id} }

// Clone is a copy to which facts can be applied.
func (s *State) Clone() *State { return new(*s) }

// Weight is roughly the memory that the state takes, in bytes.
func (s *State) Weight() int { return 256 }

// Apply folds one fact into the state.
func (s *State) Apply(fact events.Fact, _ time.Time, _ string) error {
	delivered, ok := fact.(*events.MessageDelivered)
	if !ok {
		return &aggregates.UnknownFactError{Kind: events.KindDelivery, ID: s.ID, Fact: fact}
	}
	s.Delivered = delivered
	return nil
}
