package repository

import (
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// Aggregate is state that comes only from events.
type Aggregate[S any] interface {
	comparable
	Clone() S
	// Apply fails for a fact that is not one of the aggregate's.
	Apply(fact events.Fact, at time.Time, actor string) error
	// Weight is roughly the memory that the state takes, in bytes.
	Weight() int
}

// Snapshot is an aggregate as of one revision. Once others can see it, it never changes.
type Snapshot[S Aggregate[S]] struct {
	State S
	// At is the time of its last event.
	At time.Time

	tail     events.Tail
	position events.Position
	// receipts only grow, and are shared like the state's history.
	receipts []receipt
	// bytes is the size of its events' data.
	bytes int
	// checked is the store's count of changes at which it was last known to be current.
	checked uint64
}

// Revision is that of the last event, or -1.
func (s *Snapshot[S]) Revision() int { return s.tail.Length - 1 }

// FirstKey is the idempotency key of the command that made the aggregate, if that had one and was an actor's.
func (s *Snapshot[S]) FirstKey(actor string) string {
	if len(s.receipts) == 0 || !s.receipts[0].first || s.receipts[0].actor != actor {
		return ""
	}
	return s.receipts[0].key
}

// apply folds a stored event into a snapshot that nobody else sees yet.
func (s *Snapshot[S]) apply(e *events.Event) error {
	if err := s.State.Apply(e.Fact, e.At, e.Actor); err != nil {
		return api.Internal.Errorf("event %d of stream %q does not belong there: %v", e.Revision, e.Stream, err)
	}
	s.advance(e)
	return nil
}

// advance moves all but the state past an event.
func (s *Snapshot[S]) advance(e *events.Event) {
	s.tail = events.Tail{Length: e.Revision + 1, Hash: e.Hash}
	s.position, s.At, s.bytes = e.Position, e.At, s.bytes+len(e.Data)
	if e.Key != "" {
		s.receipts = append(s.receipts, receipt{
			actor: e.Actor, key: e.Key, request: e.Request, salt: e.Salt, first: e.Revision == 0, erased: e.IsErased(),
		})
	}
}
