package instance_test

import (
	"errors"
	"testing"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

func TestAnAmendmentThatAnEarlierReleaseHandedOnCanOnlyGoBack(t *testing.T) {
	w := started(t, sketch(t, []string{"start > a > end"}), nil)
	if _, err := w.do("ana", instance.Return{Item: 1, To: "start"}); err != nil {
		t.Fatal(err)
	}
	for _, state := range []*instance.State{w.state, w.replayed} {
		if err := state.Apply(&events.WorkItemForwarded{Item: events.Item{Number: 2}, To: "omar"}, w.now, "lin"); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := w.do("omar", instance.Finish{Item: 2}); !errors.Is(err, api.Forbidden) {
		t.Fatalf("finishing it gave %v", err)
	}
	if _, err := w.do("omar", instance.Forward{Item: 2, To: "lin"}); err != nil {
		t.Fatal(err)
	}
	if _, err := w.do("lin", instance.Finish{Item: 2}); err != nil {
		t.Fatal(err)
	}
}
