package logtest

import (
	"context"
	"errors"
	"sync"
	"testing"
	"time"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/stores/log/record"
)

// Lock takes a lock until it is given back or the test ends.
func Lock(t *testing.T, log events.Log, name string) (held context.Context, unlock func()) {
	t.Helper()
	held, unlock, err := log.Lock(t.Context(), name)
	must(t, err)
	t.Cleanup(unlock)
	return held, unlock
}

// holdersTakeTurns has more waiters than any pool has connections. Each appends where it has just read, which would
// conflict if two held the lock at once.
func holdersTakeTurns(t *testing.T, nodes []events.Log) {
	const holders, stream = 24, "t/definition/a"
	turn := func(log events.Log) error {
		held, unlock, err := log.Lock(t.Context(), "t/references")
		if err != nil {
			return err
		}
		defer unlock()
		before, err := log.ReadStream(held, stream, 0, holders)
		if err != nil {
			return err
		}
		_, err = log.Append(held, Batch(stream, len(before), 1))
		return err
	}
	var all sync.WaitGroup
	for i := range holders {
		all.Go(func() {
			if err := turn(nodes[i%len(nodes)]); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	if stored := All(t, nodes[0]); len(stored) != holders {
		t.Fatalf("%d events, want %d", len(stored), holders)
	}
}

func locksAreByName(t *testing.T, nodes []events.Log) {
	first, second := nodes[0], nodes[len(nodes)-1]
	held, unlock := Lock(t, first, "a")
	Lock(t, second, "b")
	if err := lockBriefly(t, second, "a"); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatalf("a lock that is held: %v", err)
	}
	must(t, held.Err())
	unlock()
	if held.Err() == nil {
		t.Error("the holder's context outlives its hold")
	}
	Lock(t, second, "a")
	unlock()
	if lockBriefly(t, first, "a") == nil {
		t.Error("unlocking twice ended the next holder's hold")
	}
	if head, err := first.Head(t.Context()); head != 0 || err != nil {
		t.Errorf("locks moved the head to %d: %v", head, err)
	}
}

func lockBriefly(t *testing.T, log events.Log, name string) error {
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	_, unlock, err := log.Lock(ctx, name)
	if err != nil {
		<-ctx.Done()
		return ctx.Err()
	}
	unlock()
	return nil
}

// ShortLease is for the nodes of [StalledHolder].
var ShortLease = record.Lease{Use: 200 * time.Millisecond, Grace: 100 * time.Millisecond}

// StalledHolder checks that a lock which is never given back passes on, and that its holder then writes nothing.
func StalledHolder(t *testing.T, stalled, waiter events.Log) {
	held, unlock := Lock(t, stalled, "a")
	for lockBriefly(t, waiter, "a") != nil { // No one caller waits as long as a lease.
		must(t, t.Context().Err())
	}
	if held.Err() == nil {
		t.Error("the lock passed on before its holder's context ended")
	}
	if _, err := stalled.Append(context.WithoutCancel(held), Batch("t/a/b", 0, 1)); !errors.Is(err, record.ErrLockLost) {
		t.Errorf("an append under the lost lock: %v", err)
	}
	Same(t, All(t, waiter), nil)
	unlock()
	Lock(t, stalled, "a")
}
