package logtest

import (
	"errors"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/flowledger/flowledger/events"
)

// HasSlot ends the test unless a slot holds some data.
func HasSlot(t *testing.T, log events.Log, name, want string, wantVersion int) {
	t.Helper()
	data, version, err := log.ReadSlot(t.Context(), name)
	must(t, err)
	if string(data) != want || version != wantVersion {
		t.Fatalf("slot %q holds %q at version %d, want %q at %d", name, data, version, want, wantVersion)
	}
}

func slots(t *testing.T, open Opener) {
	const name, bytes = "outbox/é", "\x00\xff"
	log, batch := Open(t, open), Batch("t/instance/a", 0, 1)
	HasSlot(t, log, name, "", 0)
	if err := log.WriteSlot(t.Context(), name, 1, []byte("early")); !errors.Is(err, events.ErrConflict) {
		t.Fatalf("a write to a slot that is not there yet: %v", err)
	}
	must(t, log.WriteSlot(t.Context(), name, 0, []byte("first")))
	position := Append(t, log, batch)
	must(t, log.WriteSlot(t.Context(), name, 1, []byte(bytes)))
	for _, version := range []int{0, 1, 3} {
		if err := log.WriteSlot(t.Context(), name, version, []byte("stale")); !errors.Is(err, events.ErrConflict) {
			t.Fatalf("a write at version %d: %v", version, err)
		}
	}
	must(t, log.WriteSlot(t.Context(), "other", events.AnyVersion, []byte("first")))
	must(t, log.WriteSlot(t.Context(), "other", events.AnyVersion, nil))
	must(t, log.Close())

	log = Open(t, open)
	HasSlot(t, log, name, bytes, 2)
	HasSlot(t, log, "other", "", 2)
	if head, err := log.Head(t.Context()); head != position || err != nil {
		t.Errorf("head %d, want %d: %v", head, position, err)
	}
	Same(t, All(t, log), batch)
}

func restoringClearsSlots(t *testing.T, open Opener) {
	log := Open(t, open)
	must(t, log.WriteSlot(t.Context(), "outbox", 0, []byte("of a server that ran on the empty log")))
	must(t, log.Close())
	restored := beginRestore(t, open, events.FirstFormat, Batch("t/instance/a", 0, 1))
	must(t, restored.FinishRestore(t.Context()))
	must(t, restored.Close())
	HasSlot(t, Open(t, open), "outbox", "", 0)
}

func racingSlots(t *testing.T, nodes []events.Log) {
	for version := range 3 {
		var all sync.WaitGroup
		var winners atomic.Int32
		for i := range 8 {
			all.Go(func() {
				err := nodes[i%len(nodes)].WriteSlot(t.Context(), "lease", version, []byte{byte(i)})
				if err == nil {
					winners.Add(1)
				} else if !errors.Is(err, events.ErrConflict) {
					t.Error(err)
				}
			})
		}
		all.Wait()
		if winners.Load() != 1 {
			t.Fatalf("%d writers won at version %d", winners.Load(), version)
		}
	}
}
