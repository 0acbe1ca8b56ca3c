package pebble

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/cockroachdb/pebble/v2/vfs/errorfs"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/stores/disk"
	"github.com/flowledger/flowledger/internal/stores/disk/disktest"
	"github.com/flowledger/flowledger/internal/stores/log/logtest"
)

func TestPowerLossKeepsWhatWasAcknowledgedOrSeen(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	const writers, appends = 8, 60
	files := vfs.NewCrashableMem()
	// A slow fsync leaves time for a crash to fall between a write and its sync.
	log := logtest.Open(t, opener("data/log", errorfs.Wrap(files, errorfs.InjectorFunc(func(op errorfs.Op) error {
		if op.Kind == errorfs.OpFileSyncData {
			time.Sleep(time.Millisecond)
		}
		return nil
	}))))
	type crash struct {
		files *vfs.MemFS
		seen  events.Position
	}
	var mu sync.Mutex
	var crashes []crash
	var wg sync.WaitGroup
	for w := range writers {
		wg.Go(func() {
			random := rand.New(rand.NewPCG(1, uint64(w)))
			for i := range appends {
				batch := logtest.Batch(events.Stream(fmt.Sprint("t/instance/", w)), 3*i, 3)
				batch[0].Data = bytes.Repeat([]byte("7"), 1+random.IntN(4000)) // enough in all to flush and change journals
				position := logtest.Append(t, log, batch)
				if random.IntN(16) == 0 {
					head, _ := log.Head(t.Context())
					left := files.CrashClone(vfs.CrashCloneCfg{UnsyncedDataPercent: 50 * random.IntN(3), RNG: random})
					mu.Lock()
					crashes = append(crashes, crash{left, max(position, head)})
					mu.Unlock()
				}
			}
		})
	}
	wg.Wait()
	all := logtest.All(t, log)
	for _, c := range crashes {
		after := logtest.Open(t, opener("data/log", c.files))
		kept := logtest.All(t, after)
		if len(kept) < int(c.seen) || after.ID() != log.ID() {
			t.Fatalf("%d events are left of %d", len(kept), c.seen)
		}
		logtest.Same(t, kept, all[:len(kept)])
		last := kept[len(kept)-1]
		logtest.Append(t, after, logtest.Batch(last.Stream, last.Revision+1, 1))
		_ = after.Close()
	}
}

func TestAFirstStartThatIsCutShortAnywhereBlocksNoOther(t *testing.T) {
	files := vfs.NewCrashableMem()
	var mu sync.Mutex
	var moments []*vfs.MemFS
	log := logtest.Open(t, opener("log", errorfs.Wrap(files, errorfs.InjectorFunc(func(op errorfs.Op) error {
		if op.Kind == errorfs.OpCreate || op.Kind == errorfs.OpFileWrite {
			mu.Lock()
			defer mu.Unlock()
			all := vfs.CrashCloneCfg{UnsyncedDataPercent: 100, RNG: rand.New(rand.NewPCG(1, 1))}
			moments = append(moments, files.CrashClone(all))
		}
		return nil
	}))))
	_ = log.Close()
	for i, left := range moments {
		again, err := opener("log", left)()
		if err != nil {
			t.Errorf("after %d writes: %v", i, err)
			continue
		}
		logtest.Append(t, again, logtest.Batch("t/instance/a", 0, 1))
		_ = again.Close()
	}
}

func TestAFullDiskRefusesAppendsAndRecovers(t *testing.T) {
	files := disktest.New()
	log := logtest.Open(t, opener("log", files))
	var written []events.Event
	for _, size := range []int{10, 900 << 10, 10} { // a large append also needs a new journal
		batch := logtest.Batch("t/instance/a", len(written), 1)
		batch[0].Data = bytes.Repeat([]byte("7"), size)
		files.Full.Store(true)
		if err := log.Writable(t.Context()); !errors.Is(err, disk.ErrFull) {
			t.Fatalf("before any write has failed: %v", err)
		}
		for _, refused := range [][]events.Event{batch, logtest.Batch("t/instance/b", 0, 1)} {
			if _, err := log.Append(t.Context(), refused); !errors.Is(err, disk.ErrFull) {
				t.Fatal(err)
			}
		}
		if err := log.Writable(t.Context()); !errors.Is(err, disk.ErrFull) {
			t.Fatal(err)
		}
		logtest.Same(t, logtest.All(t, log), written)

		files.MakeRoom(t, func() error { _, err := log.Append(t.Context(), batch); return err })
		if err := log.Writable(t.Context()); err != nil {
			t.Fatal(err)
		}
		written = append(written, batch...)
		logtest.Same(t, logtest.All(t, log), written)
	}
	logtest.Same(t, logtest.All(t, logtest.Open(t, opener("log", files.Memory.CrashClone(vfs.CrashCloneCfg{})))), written)
}

func TestAFullDiskHoldsUpNeitherOpenNorClose(t *testing.T) {
	files := disktest.New()
	log, batch := logtest.Open(t, opener("log", files)), logtest.Batch("t/instance/a", 0, 1)
	logtest.Append(t, log, batch)
	reopen := func() error {
		log, err := opener("log", files)()
		if err != nil {
			return err
		}
		logtest.Same(t, logtest.All(t, log), batch)
		return log.Close()
	}
	for _, step := range []func() error{log.Close, reopen} {
		files.Full.Store(true)
		// The process is about to end, so nothing resumes by itself.
		if err := step(); !errors.Is(err, disk.ErrFull) || !strings.Contains(err.Error(), "run the command again") {
			t.Fatal(err)
		}
		files.MakeRoom(t, reopen)
	}
}

// Pebble cannot be closed after a failed fsync, so this runs in a process of its own.
func TestAFailedFsyncStopsWritesButNotTheProcess(t *testing.T) {
	if os.Getenv("FLOWLEDGER_TEST_CHILD") == "" {
		child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), "FLOWLEDGER_TEST_CHILD=1")
		if output, err := child.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
		return
	}
	files := disktest.New()
	log, batch := logtest.Open(t, opener("log", files)), logtest.Batch("t/instance/a", 0, 1)
	logtest.Append(t, log, batch)
	for _, broken := range []bool{true, false} {
		files.Broken.Store(broken)
		if _, err := log.Append(t.Context(), logtest.Batch("t/instance/b", 0, 1)); !errors.Is(err, disk.ErrFailed) {
			t.Fatal(err)
		}
	}
	logtest.Same(t, logtest.All(t, log), batch)
	if unsynced, err := log.ReadStream(t.Context(), "t/instance/b", 0, 1); len(unsynced) > 0 || err != nil {
		t.Fatal(unsynced, err)
	}
	if err := log.Close(); !errors.Is(err, disk.ErrFailed) {
		t.Fatal(err)
	}
}
