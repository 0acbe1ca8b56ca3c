package subscribers

import (
	"context"
	"errors"
	"time"

	"github.com/flowledger/flowledger/commands"
	"github.com/flowledger/flowledger/commands/erasure"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/access"
	"github.com/flowledger/flowledger/internal/core/feed"
	"github.com/flowledger/flowledger/projections/keeping"
)

const retentionName = "retention"

// lookAgain is how long an instance that is due waits for its next try, if its family was still at work.
const lookAgain = time.Minute

// sweeper erases instances as their retention runs out. It keeps nothing but the time at which to look next.
type sweeper struct {
	areas    *commands.Areas
	progress *feed.Progress
	// retentions are as of the last sweep, and nextAt is zero while nothing will fall due.
	retentions []keeping.Retention
	nextAt     time.Time
	stopAlarm  func()
}

// Progress implements [feed.Follower].
func (s *sweeper) Progress() *feed.Progress { return s.progress }

// Resume implements [feed.Follower]. It needs no checkpoint: what came before is in the read models.
func (s *sweeper) Resume(context.Context) (events.Position, error) {
	s.nextAt = s.areas.Store.Now()
	return s.areas.Store.Feed.Head(), nil
}

// Handle implements [feed.Follower].
func (s *sweeper) Handle(ctx context.Context, batch feed.Batch) error {
	store := s.areas.Store
	s.notice(batch)
	if !s.nextAt.IsZero() && !s.nextAt.After(store.Now()) {
		if err := s.sweep(ctx); err != nil {
			return err
		}
	}
	s.disarm()
	if !s.nextAt.IsZero() {
		s.stopAlarm = store.Clock.WakeAt(s.nextAt, s.progress.Wake)
	}
	return nil
}

func (s *sweeper) disarm() {
	if s.stopAlarm != nil {
		s.stopAlarm()
	}
	s.stopAlarm = nil
}

// notice brings the next look forward. An end does not say whose it is, so it counts for all its tenant's retentions.
func (s *sweeper) notice(batch feed.Batch) {
	firstEnds := map[string]time.Time{}
	for e := range batch.All() {
		switch e.Fact.(type) {
		case *events.RetentionSet, *events.HoldLifted:
			s.lookBy(s.areas.Store.Now())
		case *events.InstanceCompleted, *events.InstanceRejected, *events.InstanceCancelled, *events.InstanceDeleted:
			if tenant := e.Stream.Tenant(); firstEnds[tenant].IsZero() {
				firstEnds[tenant] = e.At
			}
		}
	}
	for _, kept := range s.retentions {
		if ended, some := firstEnds[kept.Tenant]; some {
			s.lookBy(kept.DueAt(ended))
		}
	}
}

func (s *sweeper) lookBy(at time.Time) {
	if !at.IsZero() && (s.nextAt.IsZero() || at.Before(s.nextAt)) {
		s.nextAt = at
	}
}

func (s *sweeper) sweep(ctx context.Context) (err error) {
	store := s.areas.Store
	listed := s.areas.Views.At("", store.Seen()).Keeping()
	if err := listed.Await(ctx); err != nil {
		return err
	}
	s.retentions, err = listed.Retentions(ctx)
	if err != nil {
		return err
	}
	s.nextAt = time.Time{}
	// One that fails holds up no other.
	for _, kept := range s.retentions {
		err = errors.Join(err, s.sweepOne(ctx, kept))
	}
	return err
}

// sweepOne rests between two rounds for as long as one took, which leaves people's work half of the node at least.
func (s *sweeper) sweepOne(ctx context.Context, kept keeping.Retention) (err error) {
	store := s.areas.Store
	for sweep := (erasure.Sweep{}); ; {
		began, system := time.Now(), access.System(kept.Tenant, "")
		sweep, err = s.areas.Erasure(system).Expire(ctx, kept.ID, sweep.Last)
		if err != nil {
			return err
		}
		if sweep.Stayed > 0 {
			s.lookBy(store.Now().Add(lookAgain))
		}
		if !sweep.More {
			s.lookBy(sweep.NextAt)
			return nil
		}
		if err := s.areas.AwaitErasures(ctx, system.Seen.Get()); err != nil {
			return err
		}
		select {
		case <-time.After(time.Since(began)):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// settle erases all that the log up to a position makes due by now.
func (s *sweeper) settle(ctx context.Context, position events.Position) error {
	if err := s.progress.Await(ctx, position); err != nil {
		return err
	}
	return s.progress.AwaitRound(ctx)
}
