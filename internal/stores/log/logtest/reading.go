package logtest

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/flowledger/flowledger/events"
)

func emptyLog(t *testing.T, open Opener) {
	log := Open(t, open)
	Same(t, All(t, log), nil)
	Same(t, readStream(t, log, "t/instance/none", 0, 10), nil)
	if head, err := log.Head(t.Context()); head != 0 || err != nil {
		t.Errorf("head %d, %v", head, err)
	}
}

// interleave writes appends of several sizes to two streams.
func interleave(t *testing.T, log events.Log) (a, all []events.Event) {
	for i, count := range []int{3, 1, 4, 2} {
		mine, other := Batch("t/instance/a", len(a), count), Batch("t/instance/b", 2*i, 2)
		Append(t, log, mine)
		Append(t, log, other)
		a, all = append(a, mine...), slices.Concat(all, mine, other)
	}
	return a, all
}

func streamWindows(t *testing.T, open Opener) {
	log := Open(t, open)
	a, _ := interleave(t, log)
	for from := range len(a) + 2 {
		for _, limit := range []int{0, 1, 2, 5, math.MaxInt} {
			rest := a[min(from, len(a)):]
			Same(t, readStream(t, log, "t/instance/a", from, limit), rest[:min(limit, len(rest))])
		}
	}
}

func pages(t *testing.T, open Opener) {
	log := Open(t, open)
	_, written := interleave(t, log)
	all := All(t, log)
	Same(t, all, written)
	for i, e := range all {
		for _, limit := range []int{1, 2, 6, math.MaxInt} {
			page, err := log.ReadAll(t.Context(), e.Position, limit)
			must(t, err)
			rest := all[i+1:]
			if len(rest) > 0 && (len(page) == 0 || !page[len(page)-1].Last) || len(page)-3 > limit {
				t.Fatalf("after event %d with limit %d: %d events, or no end of an append", i, limit, len(page))
			}
			Same(t, page, rest[:min(len(page), len(rest))])
		}
	}
}

var errEnough = errors.New("enough")

// Collect follows a log in the background. The function that it returns waits for so many events.
func Collect(t testing.TB, log events.Log, after events.Position, count int) func() []events.Event {
	var got []events.Event
	done := make(chan error, 1)
	go func() {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		done <- log.Follow(ctx, after, func(batch []events.Event) error {
			if len(batch) == 0 || !batch[len(batch)-1].Last {
				return errors.New("a batch does not end with an append")
			}
			got = append(got, batch...)
			if len(got) >= count {
				return errEnough
			}
			return nil
		})
	}()
	return func() []events.Event {
		t.Helper()
		if err := <-done; !errors.Is(err, errEnough) {
			t.Fatalf("following ended after %d of %d events: %v", len(got), count, err)
		}
		return got
	}
}

func following(t *testing.T, open Opener) {
	log := Open(t, open)
	interleave(t, log)
	must(t, log.Close())
	log = Open(t, open)
	past := All(t, log)
	fromStart := Collect(t, log, 0, len(past)+4)
	fromInside := Collect(t, log, past[0].Position, len(past)+3)
	fromHead := Collect(t, log, past[len(past)-1].Position, 4)
	Append(t, log, Batch("t/instance/c", 0, 3))
	Append(t, log, Batch("t/instance/c", 3, 1))
	all := All(t, log)
	Same(t, fromStart(), all)
	Same(t, fromInside(), all[1:])
	Same(t, fromHead(), all[len(past):])
	Same(t, Collect(t, log, all[len(past)].Position, 3)(), all[len(past)+1:])
}

func followingEnds(t *testing.T, open Opener) {
	log := Open(t, open)
	Append(t, log, Batch("t/instance/a", 0, 1))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if err := log.Follow(ctx, 0, func([]events.Event) error { cancel(); return nil }); !errors.Is(err, context.Canceled) {
		t.Errorf("after a cancel: %v", err)
	}
	reached, ended := make(chan struct{}), make(chan error)
	go func() {
		ended <- log.Follow(t.Context(), 0, func([]events.Event) error { close(reached); return nil })
	}()
	<-reached
	must(t, log.Close())
	if <-ended == nil {
		t.Error("following a closed log ended without an error")
	}
}

func checkpoints(t *testing.T, open Opener) {
	log := Open(t, open)
	batch := Batch("t/instance/a", 0, 1)
	position := Append(t, log, batch)
	want := map[string]events.Position{"timers": 7, "timers-é": math.MaxInt64 - 1}
	for name, saved := range want {
		must(t, log.SaveCheckpoint(t.Context(), name, saved+1))
		must(t, log.SaveCheckpoint(t.Context(), name, saved))
	}
	want["unknown"] = 0
	for range 2 {
		for name, saved := range want {
			if got, err := log.Checkpoint(t.Context(), name); got != saved || err != nil {
				t.Errorf("%s is at %d, want %d: %v", name, got, saved, err)
			}
		}
		if head, err := log.Head(t.Context()); head != position || err != nil {
			t.Errorf("head %d, want %d: %v", head, position, err)
		}
		Same(t, All(t, log), batch)
		must(t, log.Close())
		log = Open(t, open)
	}
}

func reopening(t *testing.T, open Opener) {
	log := Open(t, open)
	id := log.ID()
	a, all := interleave(t, log)
	must(t, log.Close())
	log = Open(t, open)
	if log.ID() != id {
		t.Errorf("id %q became %q", id, log.ID())
	}
	Append(t, log, a[:3])
	more := Batch("t/instance/a", len(a), 1)
	Append(t, log, more)
	Same(t, All(t, log), slices.Concat(all, more))
}

func closing(t *testing.T, open Opener) {
	log, ctx := Open(t, open), t.Context()
	must(t, log.Close())
	_, appending := log.Append(ctx, Batch("t/instance/a", 0, 1))
	_, stream := log.ReadStream(ctx, "t/instance/a", 0, 1)
	_, all := log.ReadAll(ctx, 0, 1)
	_, head := log.Head(ctx)
	_, checkpoint := log.Checkpoint(ctx, "c")
	_, format := log.Format(ctx)
	_, _, locking := log.Lock(ctx, "l")
	_, _, slot := log.ReadSlot(ctx, "s")
	for i, err := range []error{
		appending, stream, all, head, checkpoint, format, locking, slot, log.WriteSlot(ctx, "s", 0, nil),
		log.SaveCheckpoint(ctx, "c", 1), log.Follow(ctx, 0, nil), log.RaiseFormat(ctx, 1), log.Writable(ctx),
	} {
		if err == nil {
			t.Errorf("call %d succeeded", i)
		}
	}
}
