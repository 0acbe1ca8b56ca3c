package events

import (
	"context"
	"errors"
)

const (
	// FirstFormat is the format of a new log. Every release reads it.
	FirstFormat = 1
	// FormatVersion is the newest format that this release reads and writes.
	FormatVersion = 3
)

// MaxAppendBytes bounds one append, as measured by [Size]. EventStoreDB sets the limit.
const MaxAppendBytes = 1 << 20

// EnvelopeBytes is what [Size] allows for the fixed parts of an envelope in any store.
const EnvelopeBytes = 320

var (
	// ErrConflict means that the stream is not at the revision expected. Nothing was written.
	ErrConflict = errors.New("the stream has moved on")
	// ErrTooLarge means that an append passes MaxAppendBytes. Nothing was written.
	ErrTooLarge = errors.New("the append is larger than 1 MiB")
	// ErrDamaged means that the store answered, but what it holds cannot be read as events. Waiting will not mend it.
	ErrDamaged = errors.New("a stored event is damaged")
)

// Log keeps events for good, and their data until it is erased. It is safe for concurrent use, and readers see
// only what is durable. Nobody may change an event that went in or came out.
type Log interface {
	// ID is made when the log is first opened, and tells it from every other.
	ID() string

	// Append writes one stream's next events, all or none, and returns the
	// position of the last once they are durable. The first one's Revision must
	// be the stream's length, else it fails with ErrConflict; but if the same ids
	// are already stored at those revisions, it succeeds without writing. After
	// any error but ErrConflict and ErrTooLarge the outcome is unknown, and
	// sending the same events again settles it.
	Append(ctx context.Context, batch []Event) (Position, error)

	// ReadStream returns a stream's events from a revision on, at most limit. It
	// sees every append that has been acknowledged, to any node. A stream that
	// does not exist is empty.
	ReadStream(ctx context.Context, stream Stream, from, limit int) ([]Event, error)

	// ReadAll returns the events after a position, in order: about limit of
	// them or fewer, ending with the end of an append, and none only at the head.
	// The position is 0 or that of an event, which may lie inside an append.
	ReadAll(ctx context.Context, after Position, limit int) ([]Event, error)

	// Follow hands over the events after a position, past and to come, in order
	// and in batches of whole appends, without polling. It returns when the
	// context ends, handle fails or the store is lost; the caller then follows again.
	Follow(ctx context.Context, after Position, handle func([]Event) error) error

	// Head is the position of the last event, or 0.
	Head(ctx context.Context) (Position, error)

	// Format is the oldest format whose release can read this log. It is read
	// from the store each time, since another node may have raised it.
	Format(ctx context.Context) (int, error)

	// RaiseFormat makes Format at least the one given, durably, so that older
	// releases refuse to open the log. It never lowers it, whichever nodes race.
	RaiseFormat(ctx context.Context, format int) error

	// Writable says why an append would fail now, or gives nil. It is cheap, and writes nothing.
	Writable(ctx context.Context) error

	// Lock waits for a lock that excludes its other holders on every node. It is
	// no event. A holder that dies or stalls loses it within half a minute; held
	// ends before that, and with ctx. An append with held's values is not made once
	// the lock may have passed on. The holder must call unlock, and take no second lock.
	Lock(ctx context.Context, name string) (held context.Context, unlock func(), err error)

	// Erase destroys the data that some stored erasures cover, as [Event.Erase] does. Once it has returned, no node
	// reads that data, and if CanDestroy, the store no longer has it. Repeating it finishes what a crash cut short.
	Erase(ctx context.Context, erasures []Event) error
	CanDestroy() bool

	Checkpoints
	Slots

	// Close waits for appends under way. Later calls of any method fail.
	Close() error
}

// Checkpoints keep subscribers' places in the log's store, outside the events.
// Losing the latest ones only repeats harmless work, so they need no fsync.
type Checkpoints interface {
	// Checkpoint is the position last saved under a name, or 0.
	Checkpoint(ctx context.Context, name string) (Position, error)
	SaveCheckpoint(ctx context.Context, name string, position Position) error
}

// AnyVersion has [Slots.WriteSlot] replace whatever is there.
const AnyVersion = -1

// Slots keep small documents in the log's store, outside the events: the outbox's lease and its deliveries. No
// backup holds them, and a restore begins with none.
type Slots interface {
	// ReadSlot gives what was last written under a name, and how many writes there have been.
	ReadSlot(ctx context.Context, name string) (data []byte, version int, err error)
	// WriteSlot durably replaces a slot's data, of up to MaxAppendBytes. It fails with ErrConflict unless the slot is
	// at the version given. After any other error the outcome is unknown.
	WriteSlot(ctx context.Context, name string, version int, data []byte) error
}

// Size is what an append counts against MaxAppendBytes.
func Size(batch []Event) int {
	size := 0
	for i := range batch {
		e := &batch[i]
		size += EnvelopeBytes + len(e.Type) + len(e.Actor) + len(e.Via) + len(e.Causation)
		size += len(e.Key) + len(e.Request)
		if !e.IsErased() { // Its digest may be longer than its data was, and the append must still fit.
			size += len(e.Data)
		}
	}
	return size
}
