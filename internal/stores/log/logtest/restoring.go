package logtest

import (
	"errors"
	"slices"
	"testing"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/stores/log/record"
)

// beginRestore opens a log, and restores some appends into it without finishing.
func beginRestore(t *testing.T, open Opener, format int, batches ...[]events.Event) record.Restorable {
	t.Helper()
	log := Open(t, open).(record.Restorable)
	must(t, log.BeginRestore(t.Context(), format))
	must(t, log.AppendAll(t.Context(), batches))
	return log
}

func unfinished(t *testing.T, open Opener) bool {
	log := Open(t, open).(record.Restorable)
	must(t, log.Close())
	return log.Unfinished()
}

func restoring(t *testing.T, open Opener) {
	for range 2 {
		log := beginRestore(t, open, events.FirstFormat, Batch("t/instance/a", 0, 5), Batch("t/instance/lost", 0, 1))
		must(t, log.Close())
		if !unfinished(t, open) {
			t.Fatal("a part of a log passes for a whole one")
		}
	}
	restored, more := Batch("t/instance/a", 0, 2), Batch("t/instance/lost", 0, 2)
	last := beginRestore(t, open, events.FormatVersion, restored)
	must(t, last.FinishRestore(t.Context()))
	must(t, last.Close())
	if unfinished(t, open) {
		t.Fatal("the mark has stayed")
	}

	log := Open(t, open)
	hasFormat(t, log, events.FormatVersion)
	Same(t, readStream(t, log, "t/instance/a", 0, 9), restored)
	Append(t, log, more)
	Same(t, All(t, log), slices.Concat(restored, more))
	Same(t, Collect(t, log, 0, 4)(), slices.Concat(restored, more))
}

func restoringOverALog(t *testing.T, open Opener) {
	batch := Batch("t/instance/a", 0, 1)
	first := beginRestore(t, open, events.FirstFormat, batch)
	must(t, first.FinishRestore(t.Context()))
	must(t, first.Close())

	log := Open(t, open).(record.Restorable)
	if err := log.BeginRestore(t.Context(), events.FormatVersion); !errors.Is(err, record.ErrNotEmpty) {
		t.Fatal(err)
	}
	hasFormat(t, log, events.FirstFormat)
	Same(t, All(t, log), batch)
}

func racingRestores(t *testing.T, open Opener) {
	batch := Batch("t/instance/a", 0, 2)
	earlier := beginRestore(t, open, events.FirstFormat, Batch("t/instance/a", 0, 1))
	later := beginRestore(t, open, events.FirstFormat, batch)
	// This may be refused already, or go where nobody reads it.
	_ = earlier.AppendAll(t.Context(), [][]events.Event{Batch("t/instance/b", 0, 1)})
	if earlier.FinishRestore(t.Context()) == nil || !unfinished(t, open) {
		t.Fatal("the earlier restore has finished the later")
	}
	must(t, later.FinishRestore(t.Context()))
	Same(t, All(t, Open(t, open)), batch)
}
