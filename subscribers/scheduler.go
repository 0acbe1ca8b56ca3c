package subscribers

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/ThreeDotsLabs/watermill/message"

	"github.com/flowledger/flowledger/aggregates/upload"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/feed"
	"github.com/flowledger/flowledger/internal/core/paging"
	"github.com/flowledger/flowledger/internal/core/repository"
	"github.com/flowledger/flowledger/projections/readmodels"
)

// scheduler turns timers and timed triggers into messages as they come due. It holds none in memory: each tenant has
// an alarm for its first in the views, so that no tenant's timers stand behind another's.
type scheduler struct {
	store    *repository.Store
	views    *readmodels.ReadModels
	progress *feed.Progress
	follow   func(context.Context)

	// life and out are set before the first alarm is made.
	life    context.Context
	out     chan<- *message.Message
	running sync.WaitGroup

	mu     sync.Mutex
	alarms map[string]*alarm
}

func newScheduler(store *repository.Store, views *readmodels.ReadModels) *scheduler {
	s := &scheduler{
		store: store, views: views, alarms: map[string]*alarm{},
		progress: feed.NewProgress(feed.Subscriber, timersName, 20*time.Millisecond),
	}
	s.follow = store.Feed.Watch(s)
	return s
}

func (s *scheduler) run(ctx context.Context, out chan<- *message.Message) {
	s.life, s.out = ctx, out
	s.follow(ctx)
	s.running.Wait()
}

// Progress implements [feed.Follower].
func (s *scheduler) Progress() *feed.Progress { return s.progress }

// Resume implements [feed.Follower]. It needs no checkpoint: what came before is in the views.
func (s *scheduler) Resume(ctx context.Context) (events.Position, error) {
	head := s.store.Feed.Head()
	tenants := func(part api.Paging) (api.Page[string], error) {
		return s.views.At("", head).Catalog().Tenants(ctx, part)
	}
	uploaders := func(part api.Paging) (api.Page[string], error) {
		return s.views.At("", head).Uploads().Tenants(ctx, part)
	}
	err := paging.Each(uploaders, func(tenant string) error {
		s.alarmOf(tenant).watchUploads(time.Time{})
		return nil
	})
	if err != nil {
		return head, err
	}
	return head, paging.Each(tenants, func(tenant string) error {
		s.alarmOf(tenant).ring()
		return nil
	})
}

// Handle implements [feed.Follower]. It rings the alarms of tenants whose first time may now be earlier.
func (s *scheduler) Handle(_ context.Context, batch feed.Batch) error {
	for e := range batch.All() {
		switch f := e.Fact.(type) {
		case *events.TimerSet:
			s.alarmOf(e.Stream.Tenant()).ringIfBefore(f.Due)
		case *events.ReminderSet:
			if !f.Due.IsZero() {
				s.alarmOf(e.Stream.Tenant()).ringIfBefore(f.Due)
			}
		case *events.WorkCutShort, *events.UndoOwed:
			// A lease is now waited for, or an end has lifted the suspension that held it.
			s.alarmOf(e.Stream.Tenant()).ring()
		case *events.UploadBegun:
			s.alarmOf(e.Stream.Tenant()).watchUploads(e.At.Add(upload.Lifetime))
		case *events.InstanceStarted:
			if f.Origin != nil && f.Trigger != nil && !f.Trigger.Due.IsZero() {
				s.alarmOf(e.Stream.Tenant()).ring()
			}
		case *events.WorkParked:
			if f.Due != nil && f.Due.Trigger != nil {
				s.alarmOf(e.Stream.Tenant()).ring()
			}
		case *events.InstanceResumed, *events.Published, *events.DefinitionActivated, *events.ParkedWorkDone:
			s.alarmOf(e.Stream.Tenant()).ring()
		}
	}
	return nil
}

func (s *scheduler) alarmOf(tenant string) *alarm {
	s.mu.Lock()
	defer s.mu.Unlock()
	a := s.alarms[tenant]
	if a == nil {
		a = newAlarm(s, tenant)
		s.alarms[tenant] = a
		s.running.Go(a.run)
	}
	return a
}

// settle fires all that the log up to a position makes due by now.
func (s *scheduler) settle(ctx context.Context, position events.Position) error {
	if err := s.progress.Await(ctx, position); err != nil {
		return err
	}
	s.mu.Lock()
	alarms := slices.Collect(maps.Values(s.alarms))
	s.mu.Unlock()
	for _, a := range alarms {
		if err := a.settle(ctx, position); err != nil {
			return err
		}
	}
	return nil
}
