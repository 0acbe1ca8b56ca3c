// Package outboxorders is the stream of what admins have ordered for one queue of the outbox. No order depends on
// another, so it has no state.
package outboxorders

import (
	"time"

	"github.com/flowledger/flowledger/aggregates"
	"github.com/flowledger/flowledger/events"
)

// State is one queue's orders.
type State struct{ ID string }

// New is the state before the first order.
func New(id string) *State { return &State{ID: id} }

// Clone is a copy to which facts can be applied.
func (s *State) Clone() *State { return s }

// Weight is roughly the memory that the state takes, in bytes.
func (s *State) Weight() int { return 128 }

// Apply fails for a fact that is no order.
func (s *State) Apply(fact events.Fact, _ time.Time, _ string) error {
	switch fact.(type) {
	case *events.RetryOrdered, *events.DiscardOrdered:
		return nil
	}
	return &aggregates.UnknownFactError{Kind: events.KindOutbox, ID: s.ID, Fact: fact}
}
