package feed

import (
	"container/list"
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
	// Window is how many messages may be unacknowledged at once. With 1 they come in order.
	Window int
	// Begin is the position after which to begin, unless the checkpoint is further.
	Begin events.Position
}

const (
	// windowBytes bounds the payloads of the unacknowledged messages.
	windowBytes = 64 << 20
	// saveEvery is how often a checkpoint is saved while events flow.
	saveEvery = time.Second
)

// Subscription delivers events as messages, at least once: one that is nacked comes again, and the checkpoint stays
// before the oldest that has not been acknowledged.
type Subscription struct {
	terms      Terms
	reader     *reader
	out        chan<- *message.Message
	delivering sync.WaitGroup
	acked      signal.Signal

	mu sync.Mutex
	// open holds, oldest first, the position before each unacknowledged event.
	open  list.List
	bytes int
	// passed is the position up to which events have been delivered or passed over.
	passed  events.Position
	resumed bool

	saving  sync.Mutex
	saved   events.Position
	savedAt time.Time
}

// Subscribe makes a subscription, which delivers nothing until it is run.
func (f *Feed) Subscribe(terms Terms) *Subscription {
	s := &Subscription{terms: terms}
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

// Handle implements [Follower]. It waits while the window is full.
func (s *Subscription) Handle(ctx context.Context, batch Batch) error {
	before := batch.After
	for e := range batch.All() {
		if s.terms.Wants(ctx, e) {
			if err := s.send(ctx, before, e); err != nil {
				return err
			}
		}
		before = e.Position
	}
	if s.terms.Window == 1 {
		// The subscription is only as far, and as well, as its one message.
		if err := s.awaitOpen(ctx, 0); err != nil {
			return err
		}
	}
	s.pass(batch.Through)
	s.save(ctx, saveEvery)
	return nil
}

// awaitOpen waits until at most so many messages are unacknowledged, and they leave room for another.
func (s *Subscription) awaitOpen(ctx context.Context, most int) error {
	return s.acked.Until(ctx, func() bool {
		s.mu.Lock()
		defer s.mu.Unlock()
		return s.open.Len() <= most && s.bytes < windowBytes
	})
}

func (s *Subscription) send(ctx context.Context, before events.Position, e *events.Event) error {
	msg, err := NewMessage(e)
	if err != nil {
		return err
	}
	if err := s.awaitOpen(ctx, s.terms.Window-1); err != nil {
		return err
	}
	s.mu.Lock()
	place := s.open.PushBack(before)
	s.bytes, s.passed = s.bytes+len(msg.Payload), e.Position
	s.mu.Unlock()

	s.delivering.Go(func() {
		if s.deliverUntilAcked(ctx, msg) != nil {
			return
		}
		s.mu.Lock()
		s.open.Remove(place)
		s.bytes -= len(msg.Payload)
		s.mu.Unlock()
		if s.terms.Window == 1 {
			s.save(ctx, 0)
		}
		s.acked.Notify()
	})
	return nil
}

func (s *Subscription) deliverUntilAcked(ctx context.Context, msg *message.Message) error {
	return retry.Until(ctx, retry.Pauses(time.Second), func() error {
		if Deliver(ctx, s.out, msg.Copy()) {
			s.reader.succeed()
			return nil
		}
		err := fmt.Errorf("the %s event %s was not acknowledged", msg.Metadata["type"], msg.UUID)
		s.reader.fail(ctx, err)
		return err
	})
}

// save keeps the position before which every message is acknowledged, unless it did so within a while. A failure
// costs only repeated work.
func (s *Subscription) save(ctx context.Context, within time.Duration) {
	s.mu.Lock()
	safe := s.passed
	if oldest := s.open.Front(); oldest != nil {
		safe = oldest.Value.(events.Position)
	}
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
	return s.awaitOpen(ctx, 0)
}
