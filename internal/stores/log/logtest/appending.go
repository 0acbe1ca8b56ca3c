package logtest

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/stores/log/record"
)

func fieldsSurvive(t *testing.T, open Opener) {
	log := Open(t, open)
	batch := Batch("acme/instance/1", 0, 3)
	first := &batch[0]
	first.Actor, first.Via, first.Causation = "Zoë \x00 \"李\" <&>", "app\n", "cause"
	first.Key, first.Request = "k\xff\x00", "\x01\xfe"
	first.Data = []byte("{ \"b\": 1.50,\n\t\"a\": \"\\u0000 é <\xff>\", \"n\": 9223372036854775807 }")
	batch[1].At, batch[1].Schema, batch[1].Type = time.Date(1969, 1, 2, 3, 4, 5, 6000, time.UTC), 300, "Other"
	before := slices.Clone(batch)

	position := Append(t, log, batch)
	if batch[0].Position != 0 {
		t.Error("the caller's events were changed")
	}
	all, stream := All(t, log), readStream(t, log, first.Stream, 0, 10)
	Same(t, all, before)
	Same(t, stream, before)
	head, err := log.Head(t.Context())
	must(t, err)
	if all[2].Position != position || head != position || stream[0].Position != all[0].Position {
		t.Errorf("appended at %d, read at %d, head %d", position, all[2].Position, head)
	}
}

func streamsNeverMix(t *testing.T, open Opener) {
	log := Open(t, open)
	names := []events.Stream{
		"a/user/b", "a/user/b\x00", "a/user/b\x00\x00\x00\x00\x00\x00\x00\x00\x01", "a/user/bb", "a/user/B", "a/user/b%00",
		"a/user/b-c",
		"a/user/李", "a/user/\xff", "$all", "$$a/user/b", "a/user/'; --",
		events.Stream("a/user/" + strings.Repeat("é", 300)),
	}
	var batches [][]events.Event
	for _, name := range names {
		batches = append(batches, Batch(name, 0, 2))
		Append(t, log, batches[len(batches)-1])
	}
	for i, name := range names {
		Same(t, readStream(t, log, name, 0, 10), batches[i])
	}
	Same(t, All(t, log), slices.Concat(batches...))
}

func wrongRevisionConflicts(t *testing.T, open Opener) {
	log := Open(t, open)
	written := Batch("t/instance/a", 0, 3)
	Append(t, log, written)
	for range 2 {
		for _, batch := range [][]events.Event{
			Batch("t/instance/a", 0, 3), Batch("t/instance/a", 1, 1), Batch("t/instance/a", 2, 5),
			Batch("t/instance/a", 4, 1), Batch("t/instance/new", 1, 1),
		} {
			if _, err := log.Append(t.Context(), batch); !errors.Is(err, events.ErrConflict) {
				t.Errorf("%s at revision %d: %v", batch[0].Stream, batch[0].Revision, err)
			}
		}
		must(t, log.Close())
		log = Open(t, open)
	}
	Same(t, All(t, log), written)
}

func resentAppend(t *testing.T, open Opener) {
	log := Open(t, open)
	first, second := Batch("t/instance/a", 0, 2), Batch("t/instance/a", 2, 3)
	want := []events.Position{Append(t, log, first), Append(t, log, second)}
	if got := []events.Position{Append(t, log, first), Append(t, log, second)}; !slices.Equal(got, want) {
		t.Errorf("resent at %v, first at %v", got, want)
	}
	half := Batch("t/instance/a", 0, 2)
	half[0] = first[0]
	if _, err := log.Append(t.Context(), half); !errors.Is(err, events.ErrConflict) {
		t.Errorf("with one id of two the same: %v", err)
	}
	Same(t, All(t, log), slices.Concat(first, second))
}

func sizeLimit(t *testing.T, open Opener) {
	log := Open(t, open)
	for _, count := range []int{1, 2000} {
		stream := events.Stream(fmt.Sprint("t/content/", count))
		batch := Batch(stream, 0, count)
		padding := events.MaxAppendBytes - events.Size(batch)
		batch[0].Data = append(batch[0].Data, bytes.Repeat([]byte(" "), padding+1)...)
		if _, err := log.Append(t.Context(), batch); !errors.Is(err, events.ErrTooLarge) {
			t.Fatalf("one byte over: %v", err)
		}
		batch[0].Data = batch[0].Data[:len(batch[0].Data)-1]
		Append(t, log, batch)
		Same(t, readStream(t, log, stream, 0, math.MaxInt), batch)
	}
}

func malformedBatch(t *testing.T, open Opener) {
	log := Open(t, open)
	unfinished, twoStreams, gap := Batch("t/user/a", 0, 2)[:1], Batch("t/user/a", 0, 2), Batch("t/user/a", 0, 2)
	twoStreams[1].Stream, gap[1].Revision = "t/user/b", 2
	for i, batch := range [][]events.Event{nil, unfinished, twoStreams, gap, Batch("t/user/a", -1, 1), Batch("", 0, 1)} {
		if _, err := log.Append(t.Context(), batch); err == nil {
			t.Errorf("batch %d was accepted", i)
		}
	}
	Same(t, All(t, log), nil)
}

func bulkLoad(t *testing.T, open Opener) {
	log := Open(t, open)
	loader := log.(record.Restorable)
	var batches [][]events.Event
	for i := range 200 {
		batches = append(batches, Batch(events.Stream(fmt.Sprint("t/instance/", i%7)), i/7*2, 2))
	}
	must(t, loader.AppendAll(t.Context(), batches))
	Same(t, All(t, log), slices.Concat(batches...))
	err := loader.AppendAll(t.Context(), [][]events.Event{Batch("t/instance/0", 0, 1)})
	if !errors.Is(err, events.ErrConflict) {
		t.Errorf("loading over a stream: %v", err)
	}
}
