package logtest

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/flowledger/flowledger/events"
)

func racing(t *testing.T, nodes []events.Log) {
	const rounds, writers = 15, 8
	for revision := range rounds {
		var wins atomic.Int32
		var wg sync.WaitGroup
		for w := range writers {
			wg.Go(func() {
				log := nodes[w%len(nodes)]
				if _, err := log.Append(t.Context(), Batch("t/instance/hot", revision, 1)); err == nil {
					wins.Add(1)
				} else if !errors.Is(err, events.ErrConflict) {
					t.Error(err)
				}
				if winner, err := log.ReadStream(t.Context(), "t/instance/hot", revision, 5); len(winner) != 1 {
					t.Errorf("after the race at revision %d, %d events can be read: %v", revision, len(winner), err)
				}
			})
		}
		wg.Wait()
		if wins.Load() != 1 {
			t.Fatalf("%d winners at revision %d", wins.Load(), revision)
		}
	}
}

func underLoad(t *testing.T, nodes []events.Log) {
	const writers, appends, size = 16, 25, 3
	var followers []func() []events.Event
	for _, log := range nodes {
		followers = append(followers, Collect(t, log, 0, writers*appends*size))
	}
	var wg sync.WaitGroup
	for w := range writers {
		wg.Go(func() {
			stream := events.Stream(fmt.Sprint("t/instance/", w))
			for i := range appends {
				position, err := nodes[(w+i)%len(nodes)].Append(t.Context(), Batch(stream, i*size, size))
				if err != nil {
					t.Error(err)
					return
				}
				other := nodes[(w+i+1)%len(nodes)]
				if seen, err := other.ReadStream(t.Context(), stream, i*size, 10); len(seen) != size ||
					seen[size-1].Position != position {
					t.Errorf("an acknowledged append reads as %d events: %v", len(seen), err)
				}
				if head, err := other.Head(t.Context()); head < position {
					t.Errorf("head %d after an append at %d: %v", head, position, err)
				}
			}
		})
	}
	wg.Wait()
	all := All(t, nodes[0])
	lengths := map[events.Stream]int{}
	for i, e := range all {
		if e.Revision != lengths[e.Stream] || !e.Last && all[i+1].Stream != e.Stream {
			t.Fatalf("%s revision %d is out of place", e.Stream, e.Revision)
		}
		lengths[e.Stream]++
	}
	for _, followed := range followers {
		got := followed()
		Same(t, got, all)
		for i := range got {
			if got[i].Position != all[i].Position {
				t.Fatalf("event %d is followed at %d and read at %d", i, got[i].Position, all[i].Position)
			}
		}
	}
}

// Benchmark has 64 writers run instances of three appends of five events, with
// a follower, and a read that finds nothing new before each last append.
func Benchmark(b *testing.B, log events.Log) {
	var next atomic.Int64
	var wg sync.WaitGroup
	seen := 0
	wg.Go(func() {
		err := log.Follow(b.Context(), 0, func(batch []events.Event) error {
			seen += len(batch)
			if seen == b.N*15 {
				return errEnough
			}
			return nil
		})
		if !errors.Is(err, errEnough) {
			b.Error(err)
		}
	})
	b.ReportAllocs()
	b.ResetTimer()
	for range 64 {
		wg.Go(func() {
			for n := next.Add(1); n <= int64(b.N); n = next.Add(1) {
				stream := events.Stream(fmt.Sprintf("default/instance/%026d", n))
				Append(b, log, Batch(stream, 0, 5))
				Append(b, log, Batch(stream, 5, 5))
				readStream(b, log, stream, 10, 100)
				Append(b, log, Batch(stream, 10, 5))
			}
		})
	}
	wg.Wait()
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "instances/s")
}
