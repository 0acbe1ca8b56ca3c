package postgres

import (
	"testing"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/stores/log/logtest"
)

// slotsOfTheFirstRelease takes a log back to when it had no table for them.
func slotsOfTheFirstRelease(t *testing.T, url string) {
	log := open(t, url)
	exec(t, log, `DROP TABLE flowledger_slots`)
	logtest.HasSlot(t, log, "s", "", 0)
	must(t, log.BeginRestore(t.Context(), events.FirstFormat))
	must(t, log.FinishRestore(t.Context()))
	must(t, log.WriteSlot(t.Context(), "s", 0, []byte("first")))
	logtest.HasSlot(t, log, "s", "first", 1)
}
