package instance_test

import (
	"strings"
	"testing"
	"time"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/events"
)

func TestAFactThatRestsOnALostOneIsAnError(t *testing.T) {
	state, step := new(instance.State), events.Step{Visit: 1, Node: "book"}
	if err := state.Apply(&events.NodeEntered{Step: step}, time.Time{}, instance.SystemActor); err != nil {
		t.Fatal(err)
	}
	err := state.Apply(&events.JobActivated{Step: step}, time.Time{}, instance.SystemActor)
	if err == nil || !strings.Contains(err.Error(), "does not follow from the events before it") {
		t.Errorf("the lease of a job that was never offered gives %v", err)
	}
}
