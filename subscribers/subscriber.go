// Package subscribers does what crosses aggregates: it follows the log and
// sends ordinary commands, at least once. Each looks at the state before it
// acts, so it is harmless to repeat however late, and their order does not matter.
package subscribers

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/flowledger/flowledger/commands"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/base/signal"
	"github.com/flowledger/flowledger/internal/core/feed"
)

const (
	// atOnce bounds one subscriber's effects under way, and maxOpen those that are unfinished, failing ones included.
	atOnce, maxOpen = 64, 10_000
	// saveEvery is how often a checkpoint is saved while events flow.
	saveEvery = time.Second
)

// effect is what follows from an event.
type effect func(ctx context.Context, s *commands.Session) error

// rule calls do with the effects of a batch.
type rule func(batch feed.Batch, do func(cause *events.Event, e effect))

// Subscriber runs one rule's effects side by side, so that one which is slow or
// keeps failing holds up no other. Its checkpoint stays before the oldest that is unfinished.
type Subscriber struct {
	engine   *commands.Engine
	rule     rule
	progress *feed.Progress
	life     context.Context
	slots    chan struct{}
	running  sync.WaitGroup
	finished signal.Signal

	mu sync.Mutex
	// open holds, oldest first, the batches that have unfinished effects.
	open      []*openBatch
	openCount int
	handled   events.Position

	saved   events.Position
	savedAt time.Time
	resumed bool
}

type openBatch struct {
	after   events.Position
	effects int
}

func newSubscriber(life context.Context, engine *commands.Engine, name string, pace time.Duration, r rule) *Subscriber {
	return &Subscriber{
		engine: engine, rule: r, life: life, slots: make(chan struct{}, atOnce),
		progress: feed.NewProgress("subscriber", name, pace),
	}
}

// Progress is how far the subscriber has read.
func (s *Subscriber) Progress() *feed.Progress { return s.progress }

// Resume goes on from the checkpoint, which is kept with the log so that wiping the views repeats nothing.
func (s *Subscriber) Resume(ctx context.Context) (events.Position, error) {
	if !s.resumed {
		saved, err := s.engine.Log.Checkpoint(ctx, s.progress.Name)
		if err != nil {
			return 0, err
		}
		s.saved, s.resumed = saved, true
		s.note(saved)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.handled, nil
}

func (s *Subscriber) note(handled events.Position) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.handled = handled
}

// Handle sets a batch's effects going.
func (s *Subscriber) Handle(ctx context.Context, batch feed.Batch) (err error) {
	open := &openBatch{after: batch.After}
	s.rule(batch, func(cause *events.Event, e effect) {
		if err == nil {
			err = s.launch(ctx, open, cause, e)
		}
	})
	if err != nil {
		return err
	}
	s.note(batch.Through)
	if time.Since(s.savedAt) >= saveEvery {
		s.save(ctx)
	}
	return nil
}

func (s *Subscriber) launch(ctx context.Context, open *openBatch, cause *events.Event, e effect) error {
	if err := s.finished.Until(ctx, func() bool { return s.unfinished() < maxOpen }); err != nil {
		return err
	}
	s.mu.Lock()
	open.effects++
	if open.effects == 1 {
		s.open = append(s.open, open)
	}
	s.openCount++
	s.mu.Unlock()

	tenant, _, _ := cause.Stream.Parts()
	session, stream := s.engine.System(tenant, cause.ID.String()), cause.Stream
	s.running.Go(func() {
		if !s.persist(stream, func() error { return e(s.life, session) }) {
			return
		}
		s.mu.Lock()
		open.effects--
		if open.effects == 0 {
			s.open = slices.DeleteFunc(s.open, func(other *openBatch) bool { return other == open })
		}
		s.openCount--
		s.mu.Unlock()
		s.finished.Notify()
	})
	return nil
}

// persist tries until it gets an answer, and reports false if the engine closed first.
func (s *Subscriber) persist(cause events.Stream, try func() error) bool {
	var backoff signal.Backoff
	for failures := 0; ; failures++ {
		select {
		case s.slots <- struct{}{}:
		case <-s.life.Done():
			return false
		}
		err := guarded(try)
		<-s.slots
		switch {
		case err == nil:
			return true
		case s.life.Err() != nil:
			return false
		case commands.IsRefusal(err):
			s.engine.Logger.Error("an effect was refused", "subscriber", s.progress.Name, "cause", cause, "error", err)
			return true
		case failures == 3:
			s.engine.Logger.Warn("an effect keeps failing, and will be tried again", "subscriber", s.progress.Name, "cause",
				cause, "error", err)
		}
		if !backoff.Wait(s.life, 5*time.Second) {
			return false
		}
	}
}

func (s *Subscriber) unfinished() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.openCount
}

// save keeps the position before which every effect is finished. A failure costs only repeated work.
func (s *Subscriber) save(ctx context.Context) {
	s.mu.Lock()
	safe := s.handled
	for _, open := range s.open {
		safe = min(safe, open.after)
	}
	s.mu.Unlock()
	if safe > s.saved {
		s.savedAt = time.Now()
		if s.engine.Log.SaveCheckpoint(ctx, s.progress.Name, safe) == nil {
			s.saved = safe
		}
	}
}

// settle waits until the effects of all events up to a position are finished.
func (s *Subscriber) settle(ctx context.Context, position events.Position) error {
	if err := s.progress.Await(ctx, position); err != nil {
		return err
	}
	return s.finished.Until(ctx, func() bool { return s.unfinished() == 0 })
}
