package outbox

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/feed"
	"github.com/flowledger/flowledger/internal/core/notice"
)

const (
	// pace is how long events gather between two looks at the log.
	pace = 20 * time.Millisecond
	// A node that closes gives its sends lastSendTime to end, so that nobody repeats them, and all closingTime.
	lastSendTime, closingTime = 3 * time.Second, 5 * time.Second
)

var errLeaseLost = errors.New("the lease could not be renewed in time")

// turn is one node's time with a channel's lease. It follows the log, and wakes the queues that each event concerns.
type turn struct {
	*Outbox
	// found is the ledger as the turn took it. It was last written at renewedAt, which brought it to version.
	found     ledger
	version   int
	renewedAt time.Time

	// These end in this order: when nothing more may begin, when sends are cut short, and when the lease is over.
	working, sending, held context.Context
	stop                   context.CancelFunc
	running                sync.WaitGroup

	mu      sync.Mutex
	through events.Position
	queues  map[Queue]*queue
}

// run works until the channel is idle, the lease is lost or the node closes.
func (t *turn) run(life context.Context) error {
	held, lose := context.WithCancelCause(context.WithoutCancel(life))
	defer lose(nil)
	sending, cutShort := context.WithCancel(held)
	defer cutShort()
	working, stop := context.WithCancel(sending)
	defer stop()
	defer context.AfterFunc(life, stop)()
	t.held, t.sending, t.working, t.stop, t.through = held, sending, working, stop, t.found.Through

	t.mu.Lock()
	for _, b := range t.found.Busy {
		t.wake(b.Queue, call{after: b.From, through: t.through, hasOrders: true})
	}
	t.mu.Unlock()
	t.running.Go(t.follow)

	lapse := time.AfterFunc(t.leaseLeft(), func() { lose(errLeaseLost) })
	defer lapse.Stop()
	if err := t.renewWhileBusy(lapse); err != nil {
		lose(err)
	}
	stop()
	defer time.AfterFunc(lastSendTime, cutShort).Stop()
	lapse.Reset(min(t.leaseLeft(), closingTime))
	t.running.Wait()
	if held.Err() != nil {
		return context.Cause(held)
	}
	return t.write(held, t.ledger(""))
}

// leaseLeft leaves a fifth of the lease for the last requests to die down before another node sends.
func (t *turn) leaseLeft() time.Duration {
	if !t.store.SharedLog {
		return 24 * time.Hour // No other node is there to take it.
	}
	return t.Lease*4/5 - time.Since(t.renewedAt)
}

// renewWhileBusy renews once more when the node closes, so that its last sends have time.
func (t *turn) renewWhileBusy(lapse *time.Timer) error {
	for last := t.found.Through; t.working.Err() == nil; {
		pause(t.working, t.Lease/5-time.Since(t.renewedAt))
		t.stopIfIdleAt(last)
		now := t.ledger(t.node)
		// A node that has met a newer log writes nothing more.
		if err := t.store.Guard.Stopped(); err != nil || t.working.Err() != nil && len(now.Busy) == 0 {
			return err
		}
		renewing, cancel := context.WithTimeout(t.held, closingTime)
		err := t.write(renewing, now)
		cancel()
		if err != nil {
			return err
		}
		lapse.Reset(t.leaseLeft())
		last = now.Through
	}
	return nil
}

// stopIfIdleAt holds the lock, so that no queue begins to send just as the turn ends. A turn that is behind the log is
// not idle, however long one batch takes: the next would begin with the same.
func (t *turn) stopIfIdleAt(position events.Position) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.queues) == 0 && t.through == position && position >= t.store.Feed.Head() {
		t.stop()
	}
}

func (t *turn) write(ctx context.Context, next ledger) error {
	began := time.Now()
	if err := writeSlot(ctx, t.store.Log, ledgerSlot(t.Name), t.version, next); err != nil {
		return err
	}
	t.version, t.renewedAt = t.version+1, began
	return nil
}

func (t *turn) ledger(holder string) ledger {
	t.mu.Lock()
	defer t.mu.Unlock()
	now := ledger{Holder: holder, Through: t.through}
	for _, q := range t.queues {
		now.Busy = append(now.Busy, busy{q.Queue, q.from})
	}
	return now
}

// follow routes the log's events until the turn ends.
func (t *turn) follow() {
	trouble := t.trouble.of()
	for t.working.Err() == nil {
		trouble.note(t.working, t.followUntilFailure(t.working))
		pause(t.working, time.Second)
	}
}

func (t *turn) followUntilFailure(ctx context.Context) error {
	cursor := t.store.Feed.Open(t.through)
	defer cursor.Close()
	for {
		if err := cursor.Await(ctx); err != nil {
			return err
		}
		batch, err := cursor.Read(ctx)
		if err != nil {
			return err
		}
		// Channels may lean on what the feed's observers have seen.
		if err := t.store.Feed.Await(ctx, batch.Through); err != nil {
			return err
		}
		if err := t.route(ctx, batch); err != nil {
			return err
		}
		if !batch.More {
			pause(ctx, pace)
		}
	}
}

// call is what a queue is woken for: the stretch of the log that holds its events, and whether orders are among them.
type call struct {
	after, through events.Position
	hasOrders      bool
}

// and is one call for this one, which may be nil, and a later one.
func (c *call) and(later call) *call {
	if c != nil {
		later.after, later.hasOrders = c.after, c.hasOrders || later.hasOrders
	}
	return &later
}

// route wakes the queues that a batch concerns.
func (t *turn) route(ctx context.Context, batch feed.Batch) error {
	calls, before := map[Queue]*call{}, batch.After
	for e := range batch.All() {
		names, isOrder, err := t.queuesOf(ctx, e)
		if err != nil {
			return err
		}
		for _, name := range names {
			queue := Queue{e.Stream.Tenant(), name}
			calls[queue] = calls[queue].and(call{before, e.Position, isOrder})
		}
		if e.Last {
			before = e.Position
		}
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	for queue, c := range calls {
		t.wake(queue, *c)
	}
	t.through = batch.Through
	return nil
}

func (t *turn) queuesOf(ctx context.Context, e *events.Event) (names []string, isOrder bool, err error) {
	switch e.Fact.(type) {
	case *events.RetryOrdered, *events.DiscardOrdered:
		_, _, name := e.Stream.Parts()
		if channel, _, _ := strings.Cut(name, "-"); channel == t.Name {
			return []string{name}, true, nil
		}
	}
	if notice.TypesOf(e.Fact) != nil {
		names, err = t.Channel.Queues(ctx, e.Stream.Tenant(), e.Position)
	}
	return names, false, err
}

// wake starts a queue if need be. The caller holds t.mu.
func (t *turn) wake(name Queue, c call) {
	q := t.queues[name]
	if q == nil {
		q = newQueue(t, name, c.after)
		t.queues[name] = q
		t.running.Go(q.run)
	}
	q.call = q.call.and(c)
	select {
	case q.woken <- struct{}{}:
	default:
	}
}

// takeCall gives what a queue has been woken for since it last looked, or nil.
func (t *turn) takeCall(q *queue) *call {
	t.mu.Lock()
	defer t.mu.Unlock()
	taken := q.call
	q.call = nil
	return taken
}

// retire ends a queue that has done and saved everything, unless more has come.
func (t *turn) retire(q *queue) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if q.call == nil {
		delete(t.queues, q.Queue)
	}
	return q.call == nil
}
