package pebble

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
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
	if testing.Short() {
		t.Skip("slow")
	}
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

func contents(t *testing.T, dir string) map[string]string {
	names, _ := filepath.Glob(filepath.Join(dir, "*"))
	files := map[string]string{}
	for _, name := range names {
		content, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		files[name] = string(content)
	}
	return files
}

func TestRefusingANewerLogChangesNoFile(t *testing.T) {
	dir := t.TempDir()
	log := logtest.Open(t, opener(dir, nil))
	logtest.Append(t, log, logtest.Batch("t/instance/a", 0, 1))
	if err := errors.Join(log.RaiseFormat(t.Context(), events.FormatVersion+1), log.Close()); err != nil {
		t.Fatal(err)
	}
	before := contents(t, dir)
	if _, err := Open(dir, Options{}); err == nil || !maps.Equal(contents(t, dir), before) {
		t.Fatalf("files have changed: %v", err)
	}
}

func TestAFileThatFailsItsChecksumIsDamage(t *testing.T) {
	dir := t.TempDir()
	log := logtest.Open(t, opener(dir, nil)).(*Log)
	for i := range 30 {
		logtest.Append(t, log, logtest.Batch("t/instance/a", 20*i, 20))
	}
	if err := log.db.Flush(); err != nil {
		t.Fatal(err)
	}
	for name, content := range contents(t, dir) {
		if strings.HasSuffix(name, ".sst") && len(content) > 20_000 {
			if err := os.WriteFile(name, []byte(content[:10_000]+"damage"+content[10_006:]), 0o600); err != nil {
				t.Fatal(err)
			}
		}
	}
	_, all := log.ReadAll(t.Context(), 0, 1000)
	_, stream := log.ReadStream(t.Context(), "t/instance/a", 0, 1000)
	if !errors.Is(all, events.ErrDamaged) || !errors.Is(stream, events.ErrDamaged) {
		t.Fatal(all, stream)
	}
}

func BenchmarkInstances(b *testing.B) {
	logtest.Benchmark(b, logtest.Open(b, opener(b.TempDir(), nil)))
}
