package logtest

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/flowledger/flowledger/events"
)

// Outage kills a log's server twice while writers and a follower carry on as the
// engine does. Every acknowledged append must be stored and followed, once.
func Outage(t *testing.T, log events.Log, kill, start func()) {
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	var writers, follower sync.WaitGroup
	defer follower.Wait()
	defer writers.Wait()
	defer cancel()
	var acknowledged, refused, followedUpTo atomic.Int64
	var stop atomic.Bool
	until := func(what string, reached func() bool) {
		for ; !reached(); time.Sleep(2 * time.Millisecond) {
			if ctx.Err() != nil {
				t.Fatalf("gave up waiting for %s", what)
			}
		}
	}

	var followed []events.Event
	follower.Go(func() {
		for ; ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
			_ = log.Follow(ctx, events.Position(followedUpTo.Load()), func(batch []events.Event) error {
				followed = append(followed, batch...)
				followedUpTo.Store(int64(batch[len(batch)-1].Position))
				return nil
			})
		}
	})
	written := make([][]events.Event, 12)
	stream := func(w int) events.Stream { return events.Stream(fmt.Sprint("t/instance/", w)) }
	for w := range written {
		writers.Go(func() {
			for !stop.Load() && ctx.Err() == nil {
				batch := Batch(stream(w), len(written[w]), 2)
				for ; ctx.Err() == nil; time.Sleep(20 * time.Millisecond) {
					if _, err := log.Append(ctx, batch); err == nil {
						written[w] = append(written[w], batch...)
						acknowledged.Add(1)
						break
					}
					refused.Add(1)
				}
			}
		})
	}
	more := func(what string, count *atomic.Int64, by int64) {
		goal := count.Load() + by
		until(what, func() bool { return count.Load() >= goal })
	}
	for range 2 {
		more("appends", &acknowledged, 100)
		kill()
		more("refusals", &refused, 12)
		start()
	}
	more("appends after the restart", &acknowledged, 100)
	stop.Store(true)
	writers.Wait()

	for w := range written {
		Same(t, readStream(t, log, stream(w), 0, 1<<30), written[w])
	}
	all := All(t, log)
	until("the follower", func() bool { return followedUpTo.Load() == int64(all[len(all)-1].Position) })
	cancel()
	follower.Wait()
	Same(t, followed, all)
}
