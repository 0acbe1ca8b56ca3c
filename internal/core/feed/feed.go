// Package feed follows the log once for a whole node, decodes each event once,
// and offers the result to Watermill handlers as a Subscriber.
package feed

import (
	"context"
	"iter"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/base/signal"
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
	log     events.Log
	logger  *slog.Logger
	observe func([]events.Event)

	head    atomic.Uint64
	failure atomic.Pointer[error]
	moved   signal.Signal

	mu sync.Mutex
	// recent holds all events after oldest.
	recent       []run
	oldest       events.Position
	count, bytes int
	cursors      map[*Cursor]struct{}
}

// run is whole appends, as the log handed them over.
type run struct {
	events []events.Event
	bytes  int
}

func (r run) end() events.Position { return r.events[len(r.events)-1].Position }

// New makes a feed that begins at the head. Observe sees each event before anyone waiting on the feed does; it must
// be quick.
func New(log events.Log, head events.Position, logger *slog.Logger, observe func([]events.Event)) *Feed {
	f := &Feed{log: log, logger: logger, observe: observe, oldest: head, cursors: map[*Cursor]struct{}{}}
	f.head.Store(uint64(head))
	return f
}

// Run follows the log until the context ends, through every failure.
func (f *Feed) Run(ctx context.Context) {
	var backoff signal.Backoff
	for {
		err := f.catchUp(ctx)
		if err == nil {
			if f.failure.Swap(nil) != nil {
				f.logger.Info("following the log again")
			}
			backoff.Reset()
			err = f.log.Follow(ctx, f.Head(), f.push)
		}
		if ctx.Err() != nil {
			return
		}
		if f.failure.Swap(&err) == nil {
			f.logger.Error("cannot follow the log", "error", err)
		}
		if !backoff.Wait(ctx, time.Second) {
			return
		}
	}
}

func (f *Feed) catchUp(ctx context.Context) error {
	for {
		page, err := f.log.ReadAll(ctx, f.Head(), pageEvents)
		if err != nil || len(page) == 0 {
			return err
		}
		if err := f.push(page); err != nil || len(page) < pageEvents/2 {
			return err
		}
	}
}

func (f *Feed) push(batch []events.Event) error {
	batch = events.DecodeAll(batch)
	if len(batch) == 0 {
		return nil
	}
	f.observe(batch)
	added := run{batch, events.Size(batch)}

	f.mu.Lock()
	f.recent, f.count, f.bytes = append(f.recent, added), f.count+len(batch), f.bytes+added.bytes
	needed := added.end()
	for cursor := range f.cursors {
		if cursor.after >= f.oldest {
			needed = min(needed, cursor.after)
		}
	}
	for len(f.recent) > 1 && (f.recent[0].end() <= needed || f.count > keptBatches*batchEvents || f.bytes > keptBatches*batchBytes) {
		first := f.recent[0]
		f.recent[0] = run{}
		f.recent, f.oldest, f.count, f.bytes = f.recent[1:], first.end(), f.count-len(first.events), f.bytes-first.bytes
	}
	f.head.Store(uint64(added.end()))
	f.mu.Unlock()
	f.moved.Notify()
	return nil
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

// Batch is consecutive decoded events, ending with the end of an append.
type Batch struct {
	// The batch holds all events later than After, up to Through.
	After, Through events.Position
	// More means that further events were already waiting.
	More bool
	runs [][]events.Event
}

// Since yields the events later than a position.
func (b Batch) Since(after events.Position) iter.Seq[*events.Event] {
	return func(yield func(*events.Event) bool) {
		for _, run := range b.runs {
			for i := range run {
				if run[i].Position > after && !yield(&run[i]) {
					return
				}
			}
		}
	}
}

// All yields the events.
func (b Batch) All() iter.Seq[*events.Event] { return b.Since(b.After) }

// Cursor is one reader's place in the log.
type Cursor struct {
	feed *Feed
	// after is guarded by the feed's lock against all but its own reader.
	after events.Position
}

// Open makes a cursor, which must be closed.
func (f *Feed) Open(after events.Position) *Cursor {
	cursor := &Cursor{feed: f, after: after}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.cursors[cursor] = struct{}{}
	return cursor
}

// Close lets go of the events kept for the cursor.
func (c *Cursor) Close() {
	c.feed.mu.Lock()
	defer c.feed.mu.Unlock()
	delete(c.feed.cursors, c)
}

// Await waits until there is something to read.
func (c *Cursor) Await(ctx context.Context) error { return c.feed.Await(ctx, c.after+1) }

// Read gives the next batch, which is empty at the head, and moves past it.
func (c *Cursor) Read(ctx context.Context) (Batch, error) {
	batch, kept := c.readKept()
	if kept {
		return batch, nil
	}
	for count, bytes := 0, 0; count < batchEvents && bytes < batchBytes; {
		page, err := c.feed.log.ReadAll(ctx, batch.Through, pageEvents)
		if err == nil {
			page = events.DecodeAll(page)
		}
		if err != nil {
			return Batch{}, err
		} else if len(page) == 0 {
			break
		}
		batch.runs, batch.Through = append(batch.runs, page), page[len(page)-1].Position
		count, bytes = count+len(page), bytes+events.Size(page)
	}
	batch.More = batch.Through < c.feed.Head()
	c.feed.mu.Lock()
	defer c.feed.mu.Unlock()
	c.after = batch.Through
	return batch, nil
}

func (c *Cursor) readKept() (Batch, bool) {
	f := c.feed
	f.mu.Lock()
	defer f.mu.Unlock()
	batch := Batch{After: c.after, Through: c.after}
	if c.after < f.oldest {
		return batch, false
	}
	first, _ := slices.BinarySearchFunc(f.recent, c.after, func(r run, after events.Position) int {
		if r.end() <= after {
			return -1
		}
		return 1
	})
	count, bytes := 0, 0
	for _, r := range f.recent[first:] {
		batch.More = count >= batchEvents || bytes >= batchBytes
		if batch.More {
			break
		}
		batch.runs, batch.Through, count, bytes = append(batch.runs, r.events), r.end(), count+len(r.events), bytes+r.bytes
	}
	c.after = batch.Through
	return batch, true
}
