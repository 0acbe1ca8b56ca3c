package subscribers

import (
	"context"
	"errors"
	"math"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/commands"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/base/signal"
	"github.com/flowledger/flowledger/internal/core/feed"
	"github.com/flowledger/flowledger/projections"
)

// scheduler sleeps until the first timer or timed trigger in the views is due.
// It holds none in memory, and hears from the log when an earlier one may have come.
type scheduler struct {
	engine   *commands.Engine
	progress *feed.Progress
	// until is the time that it sleeps for, in microseconds; while it is awake, the end of time.
	until atomic.Int64
	wake  chan struct{}
}

func newScheduler(engine *commands.Engine) *scheduler {
	return &scheduler{
		engine: engine, wake: make(chan struct{}, 1),
		progress: feed.NewProgress("subscriber", "timers", 20*time.Millisecond),
	}
}

func (s *scheduler) Progress() *feed.Progress { return s.progress }

// Resume needs no checkpoint: what came before is in the views.
func (s *scheduler) Resume(context.Context) (events.Position, error) {
	defer s.rouse()
	return s.engine.Feed.Head(), nil
}

func (s *scheduler) Handle(_ context.Context, batch feed.Batch) error {
	for e := range batch.All() {
		switch f := e.Fact.(type) {
		case *events.TimerSet:
			if f.Due.UnixMicro() < s.until.Load() {
				s.rouse()
			}
		case *events.InstanceStarted:
			if f.Origin != nil && f.Trigger != nil && !f.Trigger.Due.IsZero() {
				s.rouse()
			}
		case *events.InstanceResumed, *events.Published, *events.DefinitionActivated:
			s.rouse()
		}
	}
	return nil
}

func (s *scheduler) rouse() {
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

func (s *scheduler) run(ctx context.Context) {
	var backoff signal.Backoff
	for failing := false; ctx.Err() == nil; {
		s.until.Store(math.MaxInt64)
		next, err := s.fireDue(ctx, s.engine.Seen())
		if err != nil {
			if !failing && ctx.Err() == nil {
				s.engine.Logger.Warn("some timers cannot fire, and will be tried again", "error", err)
			}
			failing = true
			backoff.Wait(ctx, 500*time.Millisecond)
			continue
		}
		failing = false
		backoff.Reset()
		s.sleep(ctx, next)
	}
}

func (s *scheduler) sleep(ctx context.Context, until time.Time) {
	if !until.IsZero() {
		s.until.Store(until.UnixMicro())
		defer s.engine.Clock.WakeAt(until, s.rouse)()
	}
	select {
	case <-s.wake:
	case <-ctx.Done():
	}
}

// fireDue fires all that is due, and gives the time of the next, or zero. One that fails does not stop the others.
func (s *scheduler) fireDue(ctx context.Context, at events.Position) (time.Time, error) {
	now, views := s.engine.Clock.Now(), s.engine.ReadModels
	var group errgroup.Group
	group.SetLimit(atOnce)
	nextTick, errTicks := scanDue(now, func(paging api.Paging) (api.Page[projections.Due[[]projections.Tick]], error) {
		return views.Ticks(ctx, at, paging)
	},
		func(ticks []projections.Tick) {
			for _, tick := range ticks {
				group.Go(func() error { return guarded(func() error { return s.engine.FireTick(ctx, tick) }) })
			}
		})
	next, errTimers := scanDue(now, func(paging api.Paging) (api.Page[projections.Due[projections.Waiter]], error) {
		return views.Timers(ctx, at, paging)
	},
		func(timer projections.Waiter) {
			group.Go(func() error { return guarded(func() error { return s.engine.FireTimer(ctx, timer) }) })
		})
	if next.IsZero() || !nextTick.IsZero() && nextTick.Before(next) {
		next = nextTick
	}
	return next, errors.Join(errTicks, errTimers, group.Wait())
}

// scanDue hands over what is due by now, and gives the time of the first that is not.
func scanDue[T any](
	now time.Time, fetch func(api.Paging) (api.Page[projections.Due[T]], error), fire func(T),
) (time.Time, error) {
	for paging := (api.Paging{Limit: 8}); ; paging.Limit = projections.MaxLimit {
		page, err := fetch(paging)
		for _, due := range page.Items {
			if due.At.After(now) {
				return due.At, nil
			}
			fire(due.What)
		}
		paging.Cursor = page.Next
		if err != nil || page.Next == "" {
			return time.Time{}, err
		}
	}
}
