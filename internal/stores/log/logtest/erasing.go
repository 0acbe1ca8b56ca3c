package logtest

import (
	"slices"
	"testing"

	"github.com/flowledger/flowledger/events"
)

func erasing(t *testing.T, nodes []events.Log) {
	const gone, kept events.Stream = "t/instance/gone", "t/instance/kept"
	log, other := nodes[0], nodes[len(nodes)-1]
	erasure := Batch(gone, 5, 1)
	erasure[0].Type = "InstanceErased"
	appends := [][]events.Event{Batch(gone, 0, 3), Batch(kept, 0, 2), Batch(gone, 3, 2), erasure}
	for _, batch := range appends {
		Append(t, log, batch)
	}
	want := slices.Concat(appends...)
	Same(t, All(t, other), want)
	for i := range want {
		if erasure[0].Covers(&want[i]) {
			want[i].Erase()
		}
	}
	for range 2 {
		must(t, log.Erase(t.Context(), erasure))
		Same(t, readStream(t, other, gone, 1, 2), want[1:3])
		Same(t, readStream(t, other, gone, 0, 100), slices.Concat(want[:3], want[5:]))
		Same(t, All(t, other), want)
	}
	if !want[0].IsErased() || want[0].Digest(events.Hash{}) != want[0].Hash {
		t.Error("an erased event must keep its hash")
	}
}
