package stores_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/stores"
	"github.com/flowledger/flowledger/internal/stores/log/logtest"
	"github.com/flowledger/flowledger/internal/stores/views/viewstest"
	"github.com/flowledger/flowledger/projections"
)

func useMemoryStores(t testing.TB, appends int, pause time.Duration) {
	log := logtest.Open(t, func() (events.Log, error) { return stores.OpenLog(t.Context(), "memory:", "", nil) })
	views := viewstest.Open(t,
		func() (projections.Views, error) { return stores.OpenViews(t.Context(), "memory:", "", nil) })
	followed := logtest.Collect(t, log, 0, 5*appends)
	for i := range appends {
		logtest.Append(t, log, logtest.Batch("t/instance/a", 5*i, 5))
		if err := views.Commit(t.Context(), "s", "", "", viewstest.Mark(string(make([]byte, 2000)))); err != nil {
			t.Fatal(err)
		}
	}
	logtest.Same(t, followed(), logtest.All(t, log))
	time.Sleep(pause)
	_, _ = log.Close(), views.Close()
}

func TestMemoryStoresWorkOnAFakeClock(t *testing.T) {
	for range 3 {
		useMemoryStores(t, 600, 0)
		synctest.Test(t, func(t *testing.T) { useMemoryStores(t, 600, 10*365*24*time.Hour) })
	}
}

func BenchmarkOpenMemory(b *testing.B) {
	for b.Loop() {
		useMemoryStores(b, 1, 0)
	}
}
