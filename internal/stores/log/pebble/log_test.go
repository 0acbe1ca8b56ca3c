package pebble

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"
	"go.uber.org/goleak"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/stores/log/logtest"
)

func TestMain(m *testing.M) {
	if os.Getenv("FLOWLEDGER_TEST_CHILD") != "" {
		os.Exit(m.Run())
	}
	goleak.VerifyTestMain(m)
}

func opener(dir string, files vfs.FS) logtest.Opener {
	return func() (events.Log, error) { return Open(dir, Options{FS: files}) }
}

func TestContract(t *testing.T) {
	logtest.Run(t, logtest.Store{New: func(t *testing.T) logtest.Opener { return opener(t.TempDir(), nil) }})
}

type fact struct{}

func (*fact) EventType() string { return "SomethingHappened" }

func TestAFollowerAtTheHeadGetsTheWritersFacts(t *testing.T) {
	log := logtest.Open(t, opener("log", vfs.NewMem()))
	batch := logtest.Batch("t/instance/a", 0, 1)
	batch[0].Fact = &fact{}
	position := logtest.Append(t, log, batch)
	if got := logtest.Collect(t, log, 0, 1)()[0]; got.Fact == nil || got.Position != position {
		t.Fatalf("followed %+v", got)
	}
}

func TestStreamsAndEventsThatLeftMemoryAreStillKnown(t *testing.T) {
	const streams = 3 * generationStreams
	log := logtest.Open(t, opener("log", vfs.NewMem())).(*Log)
	for n := 0; n < streams; {
		batches := make([][]events.Event, 1024)
		for i := range batches {
			batches[i] = logtest.Batch(events.Stream(fmt.Sprint("t/instance/", n)), 0, 1)
			n++
		}
		if err := log.AppendAll(t.Context(), batches); err != nil {
			t.Fatal(err)
		}
	}
	if err := log.db.Flush(); err != nil {
		t.Fatal(err)
	}
	for revision, want := range []error{events.ErrConflict, nil} {
		if _, err := log.Append(t.Context(), logtest.Batch("t/instance/7", revision, 1)); !errors.Is(err, want) {
			t.Errorf("revision %d: %v", revision, err)
		}
	}
	for i, e := range logtest.Collect(t, log, 0, streams+1)() {
		if e.Position != events.Position(i+1) {
			t.Fatalf("event %d is at %d", i, e.Position)
		}
	}
}

func TestASecondServerIsTurnedAway(t *testing.T) {
	open := opener(t.TempDir(), nil)
	logtest.Open(t, open)
	if _, err := open(); err == nil || !strings.Contains(err.Error(), "in use by another server") {
		t.Fatal(err)
	}
}

func BenchmarkInstances(b *testing.B) {
	logtest.Benchmark(b, logtest.Open(b, opener(b.TempDir(), nil)))
}
