// Package logtest is the contract that every [events.Log] must keep, with
// helpers for making events.
package logtest

import (
	"context"
	"crypto/rand"
	"fmt"
	"reflect"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/flowledger/flowledger/events"
)

// Opener opens one store, again and again.
type Opener func() (events.Log, error)

// Store says how to get the log under test.
type Store struct {
	// New makes an empty store.
	New func(t *testing.T) Opener
	// Shared means that several nodes may have it open at once.
	Shared bool
}

// Run holds a log to the contract.
func Run(t *testing.T, store Store) {
	onNodes := func(rule func(*testing.T, []events.Log)) func(*testing.T, Opener) {
		return func(t *testing.T, open Opener) { rule(t, nodes(t, open, store.Shared)) }
	}
	for name, rule := range map[string]func(*testing.T, Opener){
		"an empty log reads as empty":                     emptyLog,
		"every field comes back byte for byte":            fieldsSurvive,
		"streams never mix":                               streamsNeverMix,
		"a wrong revision conflicts":                      wrongRevisionConflicts,
		"a resent append is written once":                 resentAppend,
		"an append holds 1 MiB and no more":               sizeLimit,
		"a batch that is not one append is refused":       malformedBatch,
		"a stream reads from any revision":                streamWindows,
		"pages end with an append":                        pages,
		"many appends load in order":                      bulkLoad,
		"following gives the past and the future":         following,
		"following ends with its cause":                   followingEnds,
		"checkpoints are no events":                       checkpoints,
		"slots are no events":                             slots,
		"a restore begins with no slots":                  restoringClearsSlots,
		"of racing writers of a slot one wins":            onNodes(racingSlots),
		"a reopened log is the same":                      reopening,
		"a closed log refuses everything":                 closing,
		"the format is raised and never lowered":          raisingFormat,
		"a newer format is refused":                       newerFormat,
		"an unfinished restore is marked, then discarded": restoring,
		"a restore writes over no log":                    restoringOverALog,
		"an erasure takes the data and leaves the chain":  onNodes(erasing),
		"of racing writers one wins":                      onNodes(racing),
		"followers miss nothing under load":               onNodes(underLoad),
		"of racing formats the highest stays":             onNodes(racingFormats),
		"holders of a lock take turns":                    onNodes(holdersTakeTurns),
		"locks are by name, and no events":                onNodes(locksAreByName),
	} {
		t.Run(name, func(t *testing.T) { rule(t, store.New(t)) })
	}
	if store.Shared {
		t.Run("of two restores the later wins", func(t *testing.T) { racingRestores(t, store.New(t)) })
	}
	t.Run("each log has its own id", func(t *testing.T) {
		if a, b := Open(t, store.New(t)).ID(), Open(t, store.New(t)).ID(); a == b || a == "" {
			t.Fatalf("ids %q and %q", a, b)
		}
	})
}

// Open opens a log until the test ends.
func Open(t testing.TB, open Opener) events.Log {
	t.Helper()
	log, err := open()
	must(t, err)
	t.Cleanup(func() { _ = log.Close() })
	return log
}

func nodes(t *testing.T, open Opener, shared bool) []events.Log {
	if shared {
		return []events.Log{Open(t, open), Open(t, open)}
	}
	return []events.Log{Open(t, open)}
}

// Batch makes an append of so many events. Its hashes chain only within it.
func Batch(stream events.Stream, revision, count int) []events.Event {
	batch := make([]events.Event, count)
	at := time.Now().UTC().Truncate(time.Microsecond)
	var previous events.Hash
	for i := range batch {
		e := &batch[i]
		*e = events.Event{
			Stream: stream, Revision: revision + i, ID: uuid.New(), Type: "SomethingHappened", Schema: 1, At: at, Actor: "ana",
			Last: i == count-1, Data: fmt.Appendf(nil, `{"node":"review","token":%d,"comment":"fine by me"}`, revision+i),
		}
		_, _ = rand.Read(e.Salt[:])
		e.Hash = e.Digest(previous)
		previous = e.Hash
	}
	return batch
}

// Append writes a batch that must be accepted.
func Append(t testing.TB, log events.Log, batch []events.Event) events.Position {
	t.Helper()
	position, err := log.Append(context.Background(), batch)
	must(t, err)
	return position
}

// All reads a whole log, and checks that its positions increase.
func All(t testing.TB, log events.Log) []events.Event {
	t.Helper()
	var all []events.Event
	for after := events.Position(0); ; {
		page, err := log.ReadAll(context.Background(), after, 500)
		must(t, err)
		if len(page) == 0 {
			return all
		}
		for _, e := range page {
			if e.Position <= after {
				t.Fatalf("position %d follows %d", e.Position, after)
			}
			after = e.Position
		}
		all = append(all, page...)
	}
}

// Same checks that two lists hold the same events, whatever their positions.
func Same(t testing.TB, got, want []events.Event) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%d events, want %d", len(got), len(want))
	}
	for i := range got {
		a, b := got[i], want[i]
		a.Position, a.Fact, b.Position, b.Fact = 0, nil, 0, nil
		if !reflect.DeepEqual(a, b) {
			t.Fatalf("event %d is\n%.600s\nwant\n%.600s", i, fmt.Sprintf("%+v", a), fmt.Sprintf("%+v", b))
		}
	}
}

func readStream(t testing.TB, log events.Log, stream events.Stream, from, limit int) []events.Event {
	t.Helper()
	list, err := log.ReadStream(context.Background(), stream, from, limit)
	must(t, err)
	return list
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
