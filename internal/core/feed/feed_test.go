package feed

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/ThreeDotsLabs/watermill"
	"github.com/ThreeDotsLabs/watermill/message"
	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/format"
	pebblelog "github.com/flowledger/flowledger/internal/stores/log/pebble"
)

// bench is a running feed on a real log in memory.
type bench struct {
	t     *testing.T
	log   events.Log
	feed  *Feed
	tails map[string]events.Tail
}

func newBench(t *testing.T) *bench {
	logger := slog.New(slog.DiscardHandler)
	log, err := pebblelog.Open("log", pebblelog.Options{FS: vfs.NewMem(), Logger: logger})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { log.Close() })
	b := &bench{
		t: t, log: log, tails: map[string]events.Tail{},
		feed: New(log, 0, format.NewGuard(log, func(error) {}), logger),
	}
	b.run(b.feed.Run)
	return b
}

// run gives a function that stops the work early.
func (b *bench) run(work func(context.Context)) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { work(ctx) })
	stop = func() {
		cancel()
		running.Wait()
	}
	b.t.Cleanup(stop)
	return stop
}

// append writes so many events at once. Their positions count from 1.
func (b *bench) append(tenant string, count int) {
	batch, err := events.Chain(events.KindInstance.Stream(tenant, "i"), b.tails[tenant], events.Stamp{},
		slices.Repeat([]events.Fact{&events.Logged{}}, count))
	if err == nil {
		_, err = b.log.Append(b.t.Context(), batch)
	}
	if err != nil {
		b.t.Fatal(err)
	}
	b.tails[tenant] = events.Tail{Length: b.tails[tenant].Length + count, Hash: batch[count-1].Hash}
}

func TestACursorThatFallsOutOfMemoryMissesNothing(t *testing.T) {
	b := newBench(t)
	cursor := b.feed.Open(0)
	defer cursor.Close()
	const appends, each = 40, 1000
	for range appends {
		b.append("t", each)
	}
	if err := b.feed.Await(t.Context(), appends*each); err != nil {
		t.Fatal(err)
	}
	if b.feed.count > keptBatches*batchEvents {
		t.Errorf("the feed keeps %d events for it", b.feed.count)
	}
	next := events.Position(1)
	for more := true; more; {
		batch, err := cursor.Read(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		for e := range batch.All() {
			if e.Position != next || e.Fact == nil {
				t.Fatalf("got %+v, want position %d, decoded", e, next)
			}
			next++
		}
		more = batch.More
	}
	if next != appends*each+1 {
		t.Errorf("the cursor ends before position %d", next)
	}
}

// moody is a follower that panics at its first events, and fails at them the second time.
type moody struct {
	progress *Progress
	tries    int
	seen     []events.Position
}

func (m *moody) Progress() *Progress { return m.progress }

func (m *moody) Resume(context.Context) (events.Position, error) {
	return events.Position(len(m.seen)), nil
}

func (m *moody) Handle(_ context.Context, batch Batch) error {
	for e := range batch.All() {
		m.tries++
		switch m.tries {
		case 1:
			panic("a fault in the projector")
		case 2:
			return errors.New("the store is away")
		}
		m.seen = append(m.seen, e.Position)
	}
	return nil
}

func TestAProjectorIsRetriedFromItsCheckpointUntilItGetsThrough(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b, projector := newBench(t), &moody{progress: NewProgress(Projector, "moody", 0)}
		router, err := message.NewRouter(message.RouterConfig{}, watermill.NopLogger{})
		if err != nil {
			t.Fatal(err)
		}
		b.feed.AddProjector(router, projector)
		b.run(func(ctx context.Context) { _ = router.Run(ctx) })
		b.append("t", 3)
		synctest.Wait()
		if failure := projector.progress.Failure(); !strings.Contains(fmt.Sprint(failure), "a fault in the projector") {
			t.Errorf("after a panic its failure is %v", failure)
		}
		if err := projector.progress.Await(t.Context(), 3); err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(projector.seen, []events.Position{1, 2, 3}) || projector.progress.Failure() != nil {
			t.Errorf("it saw %v, and its failure is %v", projector.seen, projector.progress.Failure())
		}
	})
}

// held is a follower that handles a batch only when it is let.
type held struct {
	progress *Progress
	let      chan struct{}
}

func (h held) Progress() *Progress { return h.progress }

func (held) Resume(context.Context) (events.Position, error) { return 0, nil }

func (h held) Handle(ctx context.Context, _ Batch) error {
	select {
	case <-h.let:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func TestARoundThatIsUnderWayIsNotTheOneAwaited(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b, follower := newBench(t), held{NewProgress(Projector, "held", 0), make(chan struct{})}
		b.run(b.feed.Watch(follower))
		synctest.Wait()
		awaited := make(chan error, 1)
		go func() { awaited <- follower.progress.AwaitRound(t.Context()) }()
		for rounds := range 2 {
			synctest.Wait()
			if len(awaited) > 0 {
				t.Fatalf("the wait was over after %d rounds", rounds)
			}
			follower.let <- struct{}{}
		}
		if err := <-awaited; err != nil {
			t.Fatal(err)
		}
	})
}
