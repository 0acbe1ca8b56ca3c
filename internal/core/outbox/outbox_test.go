package outbox_test

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/access"
	"github.com/flowledger/flowledger/internal/core/notice"
	"github.com/flowledger/flowledger/internal/core/outbox"
	"github.com/flowledger/flowledger/internal/core/paging"
	"github.com/flowledger/flowledger/internal/core/repository"
	"github.com/flowledger/flowledger/internal/stores"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
)

const tenant, name = "t", "post"

// world is a real log in a synctest bubble, with a channel that notes what it is asked to send.
type world struct {
	t          *testing.T
	log        events.Log
	recipients []string
	writes     atomic.Int64
	// These are how long a read of the whole log and a write of a slot take. They are set while no node runs.
	readsTake, writesTake time.Duration

	mu       sync.Mutex
	attempts []attempt
	answer   func(context.Context, outbox.Message) error
}

type attempt struct {
	outbox.Message
	at time.Time
}

func inWorld(t *testing.T, test func(*world)) {
	synctest.Test(t, func(t *testing.T) {
		w := &world{t: t, log: Must(stores.OpenLog(t.Context(), stores.Memory, "", Quiet)), recipients: []string{"ana"}}
		t.Cleanup(func() { OK(t, w.log.Close()) })
		test(w)
	})
}

func (*world) Queues(context.Context, string, events.Position) ([]string, error) {
	return []string{name}, nil
}

func (w *world) Recipients(context.Context, outbox.Queue, *notice.Notice) ([]string, error) {
	return w.recipients, nil
}

func (w *world) Send(ctx context.Context, message outbox.Message) error {
	w.mu.Lock()
	w.attempts = append(w.attempts, attempt{message, time.Now()})
	answer := w.answer
	w.mu.Unlock()
	if answer == nil {
		return nil
	}
	return answer(ctx, message)
}

func (w *world) answers(answer func(context.Context, outbox.Message) error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.answer = answer
}

func (w *world) fails(err error) {
	w.answers(func(context.Context, outbox.Message) error { return err })
}

// take gives the attempts since it was last called.
func (w *world) take() []attempt {
	w.mu.Lock()
	defer w.mu.Unlock()
	taken := w.attempts
	w.attempts = nil
	return taken
}

// told names what those attempts were about, as in "a/1" for version 1 of definition a.
func (w *world) told() []string {
	return Pluck(w.take(), func(a attempt) string {
		return fmt.Sprint(a.Notice.Data.DefinitionID, "/", a.Notice.Data.Version)
	})
}

// publish makes one notice for each id, with the next version of that definition.
func (w *world) publish(ids ...string) {
	for _, id := range ids {
		stream := events.KindDefinition.Stream(tenant, id)
		length := len(Must(w.log.ReadStream(w.t.Context(), stream, 0, 100)))
		stamp, facts := events.Stamp{
			At: time.Now().UTC().Truncate(time.Microsecond),
		}, []events.Fact{
			&events.Published{Version: length + 1},
		}
		Must(w.log.Append(w.t.Context(), Must(events.Chain(stream, events.Tail{Length: length}, stamp, facts))))
	}
}

// node is one process. While it is cut off, it can write no slot, and so is as good as killed.
type node struct {
	events.Log
	world  *world
	store  *repository.Store
	cutOff atomic.Bool
	// lag is how late its feed hears of events, in nanoseconds.
	lag     atomic.Int64
	close   func()
	records outbox.Records
}

func (n *node) WriteSlot(ctx context.Context, slot string, version int, data []byte) error {
	if n.cutOff.Load() {
		<-ctx.Done()
		return ctx.Err()
	}
	if err := wait(ctx, n.world.writesTake); err != nil {
		return err
	}
	n.world.writes.Add(1)
	return n.Log.WriteSlot(ctx, slot, version, data)
}

func (n *node) ReadAll(ctx context.Context, after events.Position, limit int) ([]events.Event, error) {
	if err := wait(ctx, n.world.readsTake); err != nil {
		return nil, err
	}
	return n.Log.ReadAll(ctx, after, limit)
}

func (n *node) Follow(ctx context.Context, after events.Position, handle func([]events.Event) error) error {
	return n.Log.Follow(ctx, after, func(batch []events.Event) error {
		if err := wait(ctx, time.Duration(n.lag.Load())); err != nil {
			return err
		}
		return handle(batch)
	})
}

func wait(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return ctx.Err()
}

type clock struct{}

func (clock) Now() time.Time { return time.Now() }

func (clock) WakeAt(at time.Time, wake func()) func() {
	timer := time.AfterFunc(time.Until(at), wake)
	return func() { timer.Stop() }
}

func (w *world) start() *node { return w.startWith(outbox.DefaultLease) }

// startWith starts a node, which with no lease lacks the channel.
func (w *world) startWith(lease time.Duration) *node {
	ctx, end := context.WithCancel(context.Background())
	n, running := &node{Log: w.log, world: w}, &sync.WaitGroup{}
	n.store = Must(repository.New(ctx, repository.Config{Log: n, SharedLog: true, Clock: clock{}, Logger: Quiet}))
	n.records.Store = n.store
	n.close = func() {
		end()
		running.Wait()
	}
	w.t.Cleanup(n.close)
	if lease == 0 {
		OK(w.t, outbox.SwitchOff(n.store, name))
		return n
	}
	running.Go(outbox.Open(n.store, outbox.Config{Name: name, Channel: w, AtOnce: 4, Lease: lease}).Run)
	running.Go(func() { n.store.Feed.Run(ctx) })
	return n
}

func (n *node) list(status api.DeliveryStatus) []api.NoticeDelivery {
	return Must(paging.All(func(part api.Paging) (api.Page[api.NoticeDelivery], error) {
		query := api.DeliveryQuery{Paging: part, Status: status}
		return n.records.List(context.Background(), access.System(tenant, ""), name, query)
	}))
}

func (n *node) total() api.DeliveryTotal {
	return Must(n.records.Total(context.Background(), access.System(tenant, ""), name))
}

func (n *node) retry(id string) {
	Must(n.records.Retry(context.Background(), access.System(tenant, ""), name, id))
}

func numbered(count int) (ids []string) {
	for i := range count {
		ids = append(ids, fmt.Sprint("d", i))
	}
	return ids
}

var errDown = errors.New("the receiver is down")
