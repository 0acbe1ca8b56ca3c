package feed

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/ThreeDotsLabs/watermill/message"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/base/retry"
	"github.com/flowledger/flowledger/internal/base/signal"
)

// Terms say which events a subscription delivers, and how.
type Terms struct {
	// Progress has the name under which the checkpoint is kept, with the log, so that wiping the views repeats nothing.
	Progress *Progress
	// Wants picks the events. It is called in the order of the log.
	Wants func(context.Context, *events.Event) bool
	// Window is how many of one tenant's messages may be under way. With 1 they come in order.
	Window int
	// Backlog is how many events may wait for room in their tenants' windows, while the subscription reads on for
	// other tenants. With none it stops at a full window.
	Backlog int
	// Begin is the position after which to begin, unless the checkpoint is further.
	Begin events.Position
	// Grace is how long the end waits for the verdicts on messages that are under way.
	Grace time.Duration
}

// saveEvery is how often a checkpoint is saved while events flow.
const saveEvery = time.Second

// Subscription delivers events as messages, at least once: one that is nacked comes again, and the checkpoint stays
// before the oldest that has not been acknowledged.
type Subscription struct {
	terms      Terms
	reader     *reader
	out        chan<- *message.Message
	delivering sync.WaitGroup
	acked      signal.Signal

	mu      sync.Mutex
	windows windows
	// passed is the position up to which events have been taken or passed over.
	passed  events.Position
	resumed bool

	saving  sync.Mutex
	saved   events.Position
	savedAt time.Time
}

// Subscribe makes a subscription, which delivers nothing until it is run.
func (f *Feed) Subscribe(terms Terms) *Subscription {
	s := &Subscription{terms: terms, windows: windows{size: terms.Window, byTenant: map[string]*window{}}}
	s.reader = f.newReader(s)
	return s
}

// Run delivers until the context ends, and then saves the checkpoint. It may be called once.
func (s *Subscription) Run(ctx context.Context, out chan<- *message.Message) {
	defer s.reader.forget()
	s.out = out
	s.reader.follow(ctx)
	s.delivering.Wait()
	last, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
	defer cancel()
	s.save(last, 0)
}

// Progress implements [Follower].
func (s *Subscription) Progress() *Progress { return s.terms.Progress }

// Resume implements [Follower].
func (s *Subscription) Resume(ctx context.Context) (events.Position, error) {
	if !s.resumed {
		saved, err := s.reader.feed.log.Checkpoint(ctx, s.Progress().Name)
		if err != nil {
			return 0, err
		}
		s.saved, s.resumed = saved, true
		s.pass(max(saved, s.terms.Begin))
	}
	return s.passed, nil
}

func (s *Subscription) pass(position events.Position) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.passed = position
}

// Handle implements [Follower].
func (s *Subscription) Handle(ctx context.Context, batch Batch) error {
	before := batch.After
	for e := range batch.All() {
		if s.terms.Wants(ctx, e) {
			if err := s.take(ctx, before, e); err != nil {
				return err
			}
		}
		before = e.Position
	}
	if s.terms.Window == 1 {
		// The subscription is only as far, and as well, as its one message.
		if err := s.await(ctx, s.windows.areEmpty); err != nil {
			return err
		}
	}
	s.pass(batch.Through)
	s.save(ctx, saveEvery)
	return nil
}

// await waits for something to hold of the windows.
func (s *Subscription) await(ctx context.Context, holds func() bool) error {
	return s.acked.Until(ctx, func() bool {
		s.mu.Lock()
		defer s.mu.Unlock()
		return holds()
	})
}

// take delivers an event, or leaves it in the backlog. It waits while there is room in neither.
func (s *Subscription) take(ctx context.Context, before events.Position, e *events.Event) error {
	tenant := e.Stream.Tenant()
	err := s.await(ctx, func() bool {
		room := s.windows.hasRoom(tenant) || s.windows.waiting < s.terms.Backlog
		if !room {
			s.Progress().fallBehind()
		}
		return room
	})
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.passed = e.Position
	if taken, admitted := s.windows.add(before, e); admitted {
		s.delivering.Go(func() { s.deliver(ctx, taken, e) })
	}
	return nil
}

// deliver sends an event until it is acknowledged, and then those that have waited for its room. Their events are
// read again, so e may be nil.
func (s *Subscription) deliver(ctx context.Context, taken *pending, e *events.Event) {
	err := retry.Until(ctx, retry.Pauses(time.Second), func() error {
		err := s.deliverOnce(ctx, taken, e)
		if err != nil {
			s.reader.fail(ctx, err)
		}
		return err
	})
	if err != nil {
		return
	}
	s.reader.succeed()
	s.mu.Lock()
	for _, next := range s.windows.remove(taken) {
		s.delivering.Go(func() { s.deliver(ctx, next, nil) })
	}
	s.mu.Unlock()
	if s.terms.Window == 1 {
		s.save(ctx, 0)
	}
	s.acked.Notify()
}

func (s *Subscription) deliverOnce(ctx context.Context, taken *pending, e *events.Event) error {
	if e == nil {
		read, err := s.reader.feed.log.ReadStream(ctx, taken.stream, taken.revision, 1)
		if err != nil {
			return err
		}
		if len(read) == 0 {
			return fmt.Errorf("stream %q has lost its event %d", taken.stream, taken.revision)
		}
		e = &read[0]
	}
	msg, err := NewMessage(e)
	if err != nil {
		return err
	}
	if !Deliver(ctx, s.out, msg, s.terms.Grace) {
		return fmt.Errorf("the %s event %s was not acknowledged", e.Type, e.ID)
	}
	return nil
}

// save keeps the position before which every message is acknowledged, unless it did so within a while. A failure
// costs only repeated work.
func (s *Subscription) save(ctx context.Context, within time.Duration) {
	s.mu.Lock()
	safe := min(s.passed, s.windows.beforeOldest())
	s.mu.Unlock()

	s.saving.Lock()
	defer s.saving.Unlock()
	if safe <= s.saved || time.Since(s.savedAt) < within {
		return
	}
	s.savedAt = time.Now()
	if err := s.reader.feed.log.SaveCheckpoint(ctx, s.Progress().Name, safe); err != nil {
		s.reader.feed.logger.Warn("a checkpoint cannot be saved", "name", s.Progress().Name, "error", err)
		return
	}
	s.saved = safe
}

// Settle waits until the messages of all events up to a position have been acknowledged.
func (s *Subscription) Settle(ctx context.Context, position events.Position) error {
	if err := s.Progress().Await(ctx, position); err != nil {
		return err
	}
	return s.await(ctx, s.windows.areEmpty)
}
