package instance_test

import (
	"testing"
	"time"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

func TestAWhatIfTakesWhatTheFirstReleaseAccepted(t *testing.T) {
	nodes := []string{"job: {type: service, job: j}", "start > job > a > end"}
	w := newWorld(t, graph.Compile(sketch(t, nodes)))
	for _, command := range []instance.Command{
		instance.Create{Origin: events.Origin{Variables: model.Variables{"why": ""}}},
		instance.ActivateJob{Visit: 2, Type: "j", LeaseHash: "x", For: time.Minute},
		instance.CompleteJob{Lease: instance.Lease{Visit: 2, Hash: "x"}, Variables: model.Variables{"n": "many"}},
	} {
		if _, err := w.do("lin", command); err != nil {
			t.Fatal(err)
		}
	}
	// It let an empty text pass as a required one, and did not check a worker's result.
	declared := append(nodes, "{inputs: [{name: why, type: string, required: true}, {name: 'n', type: integer}]}")
	if found, err := instance.WhatIf("i", w.history, graph.Compile(sketch(t, declared)), w); found != nil || err != nil {
		t.Errorf("got %+v, %v", found, err)
	}
}
