package pebble

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"
	"go.uber.org/goleak"

	"github.com/flowledger/flowledger/internal/stores/views/viewstest"
	"github.com/flowledger/flowledger/projections"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func opener(dir string, files vfs.FS) viewstest.Opener {
	return func() (projections.Views, error) { return Open(dir, Options{FS: files}) }
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestContract(t *testing.T) {
	viewstest.Run(t, func(t *testing.T) viewstest.Opener { return opener(t.TempDir(), nil) })
}

func TestDamagedViewsAreMadeAnew(t *testing.T) {
	for _, pattern := range []string{"MANIFEST-*", "*.sst"} {
		dir := t.TempDir()
		must(t, os.WriteFile(filepath.Join(dir, "notes.txt"), nil, 0o600))
		views := viewstest.Open(t, opener(dir, nil))
		must(t, errors.Join(views.Commit(t.Context(), "s", "", "1", viewstest.Mark("x")), views.Close()))
		files, _ := filepath.Glob(filepath.Join(dir, pattern))
		for _, file := range files {
			must(t, os.WriteFile(file, []byte(strings.Repeat("damage", 50)), 0o600))
		}
		viewstest.Expect(t, viewstest.Open(t, opener(dir, nil)), "s", "", "")
		_, err := os.Stat(filepath.Join(dir, "notes.txt"))
		must(t, err)
	}
}

func TestDamageFoundWhileRunningEmptiesTheViews(t *testing.T) {
	dir := t.TempDir()
	views := viewstest.Open(t, opener(dir, nil))
	var changes projections.Changes
	for i := range 20_000 {
		changes.Add = append(changes.Add, fmt.Sprint(i*7919))
	}
	must(t, errors.Join(views.Commit(t.Context(), "s", "", "1", changes), views.Close()))
	files, _ := filepath.Glob(filepath.Join(dir, "*.sst"))
	content, err := os.ReadFile(files[0])
	must(t, err)
	copy(content[len(content)/3:], "damage")
	must(t, os.WriteFile(files[0], content, 0o600))

	views = viewstest.Open(t, opener(dir, nil))
	viewstest.Expect(t, views, "s", "1", "")
	if _, _, err := views.Scan(t.Context(), "s", []projections.Range{{To: "z", Limit: 1 << 20}}); err == nil {
		t.Fatal("a damaged file was read")
	}
	viewstest.Expect(t, views, "s", "", "")
}

func TestViewsInAnotherFormatAreMadeAnew(t *testing.T) {
	open := opener("views", vfs.NewMem())
	views := viewstest.Open(t, open).(*Views)
	must(t, views.Commit(t.Context(), "s", "", "1", viewstest.Mark("x")))
	must(t, errors.Join(views.db.Set([]byte{layoutTag}, []byte("99"), pebble.NoSync), views.Close()))
	viewstest.Expect(t, viewstest.Open(t, open), "s", "", "")
}

// queue keeps one entry stuck at the front and 50 waiting, and passes entries through.
func queue(t testing.TB, views projections.Views, n int, reverse bool) {
	entry := func(n int) string {
		if reverse {
			n = 99_999_999 - n
		}
		return fmt.Sprintf("q%08d", n)
	}
	changes := projections.Changes{Add: []string{entry(n)}}
	if n > 50 {
		changes.Remove = []string{entry(n - 50)}
	}
	must(t, views.Commit(t.Context(), "s", "", "", changes))
	entries, _, err := views.Scan(t.Context(), "s", []projections.Range{{From: "q", To: "r", Limit: 2, Reverse: reverse}})
	if n > 50 && (err != nil || entries[0][0] != entry(0) || entries[0][1] != entry(n-49)) {
		t.Fatalf("step %d: %q, %v", n, entries, err)
	}
}

func TestAScanDoesNotWalkAQueuesDeletedEntries(t *testing.T) {
	for _, reverse := range []bool{false, true} {
		views := viewstest.Open(t, opener("views", vfs.NewMem())).(*Views)
		for n := range 3000 {
			queue(t, views, n, reverse)
		}
		walked := uint64(0)
		for _, part := range views.spaces["s"].gaps.around(projections.Range{From: "q", To: "r"}) {
			s := views.spaces["s"]
			from, to := s.key(nil, entryTag, part.from), s.key(nil, entryTag, part.to)
			iter, err := views.db.NewIter(&pebble.IterOptions{LowerBound: from, UpperBound: to})
			must(t, err)
			for iter.First(); iter.Valid(); {
				iter.Next()
			}
			walked += iter.Stats().InternalStats.PointCount
			must(t, iter.Close())
		}
		if walked > 200 {
			t.Errorf("%d stored keys lie outside the gaps, for 51 entries", walked)
		}
	}
}

func BenchmarkQueue(b *testing.B) {
	views := viewstest.Open(b, opener(b.TempDir(), nil))
	for n := 0; b.Loop(); n++ {
		queue(b, views, n, false)
	}
}
