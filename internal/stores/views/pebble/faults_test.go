package pebble

import (
	"errors"
	"strconv"
	"strings"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/flowledger/flowledger/internal/stores/disk"
	"github.com/flowledger/flowledger/internal/stores/disk/disktest"
	"github.com/flowledger/flowledger/internal/stores/views/viewstest"
	"github.com/flowledger/flowledger/projections"
)

// step moves the space "s" from n to n+1, with enough data to cause flushes.
func step(t *testing.T, views projections.Views, n int) error {
	changes := viewstest.Mark(label(n + 1))
	changes.Put = append(changes.Put, projections.Document{Key: label(n + 1), Value: []byte(strings.Repeat("x", 50<<10))})
	return views.Commit(t.Context(), "s", label(n), label(n+1), changes)
}

func label(n int) string { return strings.TrimPrefix(strconv.Itoa(n), "0") }

func TestPowerLossLeavesContentsAndCheckpointInStep(t *testing.T) {
	files := vfs.NewCrashableMem()
	views := viewstest.Open(t, opener("views", files)).(*Views)
	for n := range 60 {
		must(t, step(t, views, n))
		if n == 20 {
			must(t, views.db.Flush())
		}
		if n%10 != 9 {
			continue
		}
		after := viewstest.Open(t, opener("views", files.CrashClone(vfs.CrashCloneCfg{})))
		entries, checkpoint, err := after.Scan(t.Context(), "s", []projections.Range{{To: "z", Limit: 99}})
		must(t, err)
		viewstest.Expect(t, after, "s", checkpoint, checkpoint)
		if kept := len(entries[0]); label(kept) != checkpoint || n > 20 && kept <= 20 {
			t.Fatalf("after step %d: %d entries at checkpoint %q", n, kept, checkpoint)
		}
	}
}

func TestAFullDiskRefusesCommitsStillAnswersAndRecovers(t *testing.T) {
	files := disktest.New()
	views := viewstest.Open(t, opener("views", files)).(*Views)
	must(t, step(t, views, 0))
	files.Full.Store(true)
	// Commits go to memory, so it takes a flush to notice.
	_, err := views.db.AsyncFlush()
	must(t, err)
	<-views.db.Writable().Done()
	if err := step(t, views, 1); !errors.Is(err, disk.ErrFull) {
		t.Fatal(err)
	}
	viewstest.Expect(t, views, "s", label(1), label(1))
	files.MakeRoom(t, func() error { return step(t, views, 1) })
	viewstest.Expect(t, views, "s", label(2), label(2))
}
