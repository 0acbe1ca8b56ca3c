// Package events is the stored format: the envelope with its hash chain, the
// facts that go inside it, and the interface of a log that keeps them.
//
// It is part of the engine's insides: the promise to programs does not cover its Go names.
package events

import (
	"time"

	"github.com/google/uuid"
)

// Position orders all events of one log. Positions increase, with gaps; 0 lies before the first.
type Position uint64

// Event is a fact in its envelope. A log stores every field but Position, which it gives, and Fact.
type Event struct {
	Position Position
	Stream   Stream
	// Revision counts a stream's events from 0.
	Revision int
	// ID is random, made once for each decision, so that a resent append can be recognised.
	ID   uuid.UUID
	Type string
	// Schema is the version of Data's shape, from 1.
	Schema int
	// At is in UTC, to the microsecond.
	At    time.Time
	Actor string
	Via   string
	// Causation is the id of the event that a subscriber was following up.
	Causation string
	// Key is the idempotency key of the command, and Request a digest of what
	// it asked, in the forms that receipt.go describes. Only an append's first event has them.
	Key     string
	Request string
	// Last marks the end of an append.
	Last bool
	// Salt keeps erased data from being guessed from the hash.
	Salt Salt
	Hash Hash
	// Data is JSON, kept byte for byte.
	Data []byte

	// Fact is Data decoded, or nil. A log that hands an event from a writer to a
	// follower in memory leaves it in place, which saves decoding. Nobody may change it.
	Fact Fact
}

// Fact is what an event says.
type Fact interface {
	// EventType is the stored name.
	EventType() string
}
