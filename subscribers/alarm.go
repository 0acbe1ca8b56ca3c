package subscribers

import (
	"context"
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/base/retry"
	"github.com/flowledger/flowledger/internal/base/signal"
	"github.com/flowledger/flowledger/internal/core/feed"
	"github.com/flowledger/flowledger/internal/core/paging"
)

// alarmWindow is how many of one tenant's due times may be unacknowledged at once.
const alarmWindow = 1000

// alarm sleeps until one tenant's first timer, timed trigger or upload is due.
type alarm struct {
	*scheduler
	tenant string
	// until is the time that it sleeps for, in microseconds; while it is awake, the end of time.
	until atomic.Int64
	// hasUploads spares the other tenants a read each time that it wakes.
	hasUploads atomic.Bool
	// look asks it to look at the views again, and settling asks that of someone who waits for the answer.
	look     chan struct{}
	settling chan settling

	// sent holds the unacknowledged messages by UUID.
	sentMu sync.Mutex
	sent   map[string]*sentMessage
	acked  signal.Signal
}

type sentMessage struct {
	// shownAgain means that the views have listed it since it was sent.
	shownAgain bool
}

type settling struct {
	position events.Position
	done     chan error
}

func newAlarm(s *scheduler, tenant string) *alarm {
	a := &alarm{
		scheduler: s, tenant: tenant, look: make(chan struct{}, 1), settling: make(chan settling),
		sent: map[string]*sentMessage{},
	}
	a.until.Store(math.MaxInt64)
	return a
}

func (a *alarm) ring() {
	select {
	case a.look <- struct{}{}:
	default:
	}
}

func (a *alarm) ringIfBefore(due time.Time) {
	if due.UnixMicro() < a.until.Load() {
		a.ring()
	}
}

func (a *alarm) run() {
	for next := (time.Time{}); a.sleep(next); {
		a.until.Store(math.MaxInt64)
		failing := false
		_ = retry.Until(a.life, retry.Pauses(500*time.Millisecond), func() (err error) {
			next, err = a.sendDue(a.store.Seen())
			if err != nil && !failing && a.life.Err() == nil {
				a.store.Logger.Warn("timers cannot be read, and will be tried again", "tenant", a.tenant, "error", err)
			}
			failing = true
			return err
		})
	}
}

// sleep waits for a time, unless that is zero, or until it is rung. It reports false when the node closes.
func (a *alarm) sleep(until time.Time) bool {
	if !until.IsZero() {
		a.until.Store(until.UnixMicro())
		defer a.store.Clock.WakeAt(until, a.ring)()
	}
	select {
	case <-a.look:
	case asked := <-a.settling:
		_, err := a.sendDue(asked.position)
		asked.done <- err
	case <-a.life.Done():
	}
	return a.life.Err() == nil
}

func (a *alarm) settle(ctx context.Context, position events.Position) error {
	asked := settling{position, make(chan error, 1)}
	select {
	case a.settling <- asked:
	case <-ctx.Done():
		return ctx.Err()
	case <-a.life.Done():
		return a.life.Err()
	}
	if err := <-asked.done; err != nil {
		return err
	}
	return a.awaitSent(ctx, 0)
}

// awaitSent waits until at most so many messages are unacknowledged.
func (a *alarm) awaitSent(ctx context.Context, most int) error {
	return a.acked.Until(ctx, func() bool {
		a.sentMu.Lock()
		defer a.sentMu.Unlock()
		return len(a.sent) <= most
	})
}

// sendDue sends all that is due, and gives the time of the next, or zero.
func (a *alarm) sendDue(position events.Position) (time.Time, error) {
	now, views := a.store.Clock.Now(), a.views.At(a.tenant, position)
	lists := []func(api.Paging) (api.Page[events.Due], error){
		func(part api.Paging) (api.Page[events.Due], error) {
			page, err := views.Catalog().Ticks(a.life, part)
			return api.Page[events.Due]{Items: slices.Concat(page.Items...), Next: page.Next}, err
		},
		func(part api.Paging) (api.Page[events.Due], error) { return views.Work().Timers(a.life, part) },
	}
	if a.hasUploads.Load() {
		lists = append(lists,
			func(part api.Paging) (api.Page[events.Due], error) { return views.Uploads().Expiries(a.life, part) })
	}
	var first time.Time
	for _, list := range lists {
		next, err := a.sendUntil(now, list)
		if err != nil {
			return time.Time{}, err
		}
		if first.IsZero() || !next.IsZero() && next.Before(first) {
			first = next
		}
	}
	return first, nil
}

// watchUploads makes it look at the tenant's uploads from now on, and at once if one may expire by a time.
func (a *alarm) watchUploads(expiry time.Time) {
	a.hasUploads.Store(true)
	a.ringIfBefore(expiry)
}

// sendUntil sends what a list has due by now, and gives the time of the first that is not.
func (a *alarm) sendUntil(now time.Time, list func(api.Paging) (api.Page[events.Due], error)) (time.Time, error) {
	// Mostly nothing is due, so the first page is small.
	for part := (api.Paging{Limit: 8}); ; part.Limit = paging.MaxLimit {
		page, err := list(part)
		if err != nil {
			return time.Time{}, err
		}
		for _, due := range page.Items {
			if due.At.After(now) {
				return due.At, nil
			}
			if err := a.send(due); err != nil {
				return time.Time{}, err
			}
		}
		if page.Next == "" {
			return time.Time{}, nil
		}
		part.Cursor = page.Next
	}
}

// send delivers a due time, unless it is on its way already. It waits while the window is full.
func (a *alarm) send(due events.Due) error {
	msg, err := dueMessage(a.tenant, due)
	if err != nil {
		return err
	}
	if err := a.awaitSent(a.life, alarmWindow-1); err != nil {
		return err
	}
	a.sentMu.Lock()
	defer a.sentMu.Unlock()
	if onItsWay := a.sent[msg.UUID]; onItsWay != nil {
		onItsWay.shownAgain = true
		return nil
	}
	a.sent[msg.UUID] = &sentMessage{}
	a.running.Go(func() {
		acked := feed.Deliver(a.life, a.out, msg, feed.Grace)
		a.sentMu.Lock()
		shownAgain := a.sent[msg.UUID].shownAgain
		delete(a.sent, msg.UUID)
		a.sentMu.Unlock()
		a.acked.Notify()
		// It may still be to fire: its instance may have been suspended when the message came, and resumed since.
		if !acked || shownAgain {
			a.ring()
		}
	})
	return nil
}
