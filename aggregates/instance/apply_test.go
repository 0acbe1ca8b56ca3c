package instance_test

import (
	"strings"
	"testing"
	"time"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/events"
)

func TestAFactThatRestsOnALostOneIsAnError(t *testing.T) {
	state, undo := instance.New("trip"), events.Step{Visit: 2, Node: "book"}
	for _, fact := range []events.Fact{
		&events.UndoKept{Number: 1},
		&events.UndoOwed{Spans: []events.UndoSpan{{From: 1, To: 1}}},
		&events.UndoBegan{Step: undo, Number: 1},
	} {
		if err := state.Apply(fact, time.Time{}, instance.SystemActor); err != nil {
			t.Fatal(err)
		}
	}
	err := state.Apply(&events.JobActivated{Step: undo}, time.Time{}, instance.SystemActor)
	if err == nil || !strings.Contains(err.Error(), "does not follow from the events before it") {
		t.Errorf("the lease of a job that was never offered gives %v", err)
	}
}
