package instance_test

import (
	"testing"
	"time"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/events"
)

func TestOneAppendCutsShortAsManyLeasedJobsAsCanBeLive(t *testing.T) {
	if testing.Short() {
		t.Skip("it leases thousands of jobs")
	}
	g := graph.Compile(sketch(t, []string{`a: {each: {over: "4900"}, ` + undoableService + "}", "start > a > end"}))
	w := newWorld(t, g)
	_, _ = w.do("lin", instance.Create{Origin: events.Origin{Starter: "lin"}})
	w.runOn()
	for _, v := range w.state.Visits[1:] {
		lease := &events.JobActivated{Step: v.Step, Type: "j", LeaseHash: "x", Until: w.now.Add(time.Minute)}
		for _, state := range []*instance.State{w.state, w.replayed} {
			_ = state.Apply(lease, w.now, "worker") // A command for each would take a minute to check.
		}
	}
	_, err := w.do("lin", instance.Cancel{})
	if late := len(w.cutShort()); err != nil || late != 4900 {
		t.Fatalf("%d jobs are waited for: %v", late, err)
	}
}
