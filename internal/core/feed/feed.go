// Package feed follows the log once for a whole node, decodes each event once, and offers the result to Watermill.
package feed

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/base/retry"
	"github.com/flowledger/flowledger/internal/base/signal"
	"github.com/flowledger/flowledger/internal/core/format"
)

const (
	// batchEvents and batchBytes are about the most that one batch holds.
	batchEvents, batchBytes = 8192, 8 << 20
	// keptBatches is how far a cursor may fall behind before it has to read the log itself.
	keptBatches = 4
	// pageEvents is how many events one read of the log asks for.
	pageEvents = 1024
)

// Feed holds the latest events for as long as a cursor still needs them, within a bound.
type Feed struct {
	log       events.Log
	guard     *format.Guard
	logger    *slog.Logger
	observers []func([]events.Event)

	head    atomic.Uint64
	failure atomic.Pointer[error]
	moved   signal.Signal

	mu sync.Mutex
	// recent holds all events after oldest.
	recent       []chunk
	oldest       events.Position
	count, bytes int
	// gathered counts the events since the followers were last woken.
	gathered  int
	cursors   map[*Cursor]struct{}
	followers []*Progress
}

// chunk is whole appends, as the log handed them over.
type chunk struct {
	events []events.Event
	bytes  int
}

func (c chunk) end() events.Position { return c.events[len(c.events)-1].Position }

// New makes a feed that begins at the head.
func New(log events.Log, head events.Position, guard *format.Guard, logger *slog.Logger) *Feed {
	f := &Feed{log: log, guard: guard, logger: logger, oldest: head, cursors: map[*Cursor]struct{}{}}
	f.head.Store(uint64(head))
	return f
}

// Observe adds a function that sees each event before anyone waiting on the feed does. It must be quick, and be
// added before Run.
func (f *Feed) Observe(observer func([]events.Event)) { f.observers = append(f.observers, observer) }

// Run follows the log until the context ends, through every failure.
func (f *Feed) Run(ctx context.Context) {
	pauses := retry.Pauses(time.Second)
	_ = retry.Until(ctx, pauses, func() error {
		err := f.catchUp(ctx)
		if err == nil {
			if f.failure.Swap(nil) != nil {
				f.logger.Info("following the log again")
			}
			pauses.Reset()
			err = f.log.Follow(ctx, f.Head(), func(batch []events.Event) error { return f.push(ctx, batch) })
		}
		if ctx.Err() == nil && f.failure.Swap(&err) == nil {
			f.logger.Error("cannot follow the log", "error", err)
		}
		return err
	})
}

func (f *Feed) catchUp(ctx context.Context) error {
	for {
		page, err := f.log.ReadAll(ctx, f.Head(), pageEvents)
		if err != nil {
			return err
		}
		if err := f.push(ctx, page); err != nil || len(page) < pageEvents/2 {
			return err
		}
	}
}

// decode passes on an event that cannot be read as an [events.Unreadable], so that it stops no other stream. If a
// later release wrote it, though, nobody here may go past it.
func (f *Feed) decode(ctx context.Context, page []events.Event) ([]events.Event, error) {
	page = events.DecodeAll(page)
	for i := range page {
		if _, unreadable := page[i].Fact.(*events.Unreadable); unreadable {
			return page, f.guard.Check(ctx)
		}
	}
	return page, nil
}

func (f *Feed) push(ctx context.Context, page []events.Event) error {
	page, err := f.decode(ctx, page)
	if err != nil || len(page) == 0 {
		return err
	}
	for _, observe := range f.observers {
		observe(page)
	}
	f.keep(chunk{page, events.Size(page)})
	f.moved.Notify()
	return nil
}

// keep adds a chunk, and lets go of those that no cursor needs or that pass the bound.
func (f *Feed) keep(added chunk) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.recent, f.count, f.bytes = append(f.recent, added), f.count+len(added.events), f.bytes+added.bytes
	needed := added.end()
	for cursor := range f.cursors {
		if cursor.after >= f.oldest {
			needed = min(needed, cursor.after)
		}
	}
	for len(f.recent) > 1 {
		first := f.recent[0]
		if first.end() > needed && f.count <= keptBatches*batchEvents && f.bytes <= keptBatches*batchBytes {
			break
		}
		f.recent[0] = chunk{}
		f.recent, f.oldest = f.recent[1:], first.end()
		f.count, f.bytes = f.count-len(first.events), f.bytes-first.bytes
	}
	f.head.Store(uint64(added.end()))
	f.gathered += len(added.events)
	if f.gathered >= batchEvents {
		// A whole batch gains nothing by waiting, and a follower with a slow pace would have to read the log itself.
		f.gathered = 0
		for _, follower := range f.followers {
			follower.Wake()
		}
	}
}

// Forget lets go of all events, since some have been erased. Cursors that need them read the log.
func (f *Feed) Forget() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.recent, f.oldest, f.count, f.bytes = nil, f.Head(), 0, 0
}

// Head is the position of the last event seen.
func (f *Feed) Head() events.Position { return events.Position(f.head.Load()) }

// Failure says why the feed is not following the log, or is nil.
func (f *Feed) Failure() error {
	if failure := f.failure.Load(); failure != nil {
		return *failure
	}
	return nil
}

// Await waits until the feed has seen a position.
func (f *Feed) Await(ctx context.Context, position events.Position) error {
	return f.moved.Until(ctx, func() bool { return f.Head() >= position })
}

// Followers gives the progress of every projector and subscriber that reads the feed.
func (f *Feed) Followers() []*Progress {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.followers)
}
