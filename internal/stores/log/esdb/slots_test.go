package esdb

import (
	"testing"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/stores/log/esdb/esdbtest"
	"github.com/flowledger/flowledger/internal/stores/log/logtest"
)

func TestANodeReadsTheSlotThatItWroteThoughReadsLag(t *testing.T) {
	server := esdbtest.Start(t)
	log := open(t, server.URL)
	for i, data := range []string{"first", "second"} {
		server.Lag(4)
		if err := log.WriteSlot(t.Context(), "s", events.AnyVersion, []byte(data)); err != nil {
			t.Fatal(err)
		}
		logtest.HasSlot(t, log, "s", data, i+1)
	}
}
