package flow_test

import (
	"context"
	"slices"
	"testing"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/flow"
	"github.com/flowledger/flowledger/flowledgertest"
	"github.com/flowledger/flowledger/model"
)

func TestStepsAreUndoneByTheirHandlersNewestFirst(t *testing.T) {
	var undone []any
	book := func(_ context.Context, job api.Job) (model.Variables, error) {
		return model.Variables{"ref": job.Node}, nil
	}
	unbook := func(_ context.Context, job api.Job) (model.Variables, error) {
		undone = append(undone, job.Inputs["ref"])
		return nil, nil
	}
	bookings := flow.Sequence(flow.Service("budget", nil, book), flow.Service("hotel", nil, book),
		flow.Service("car", nil, book))
	kit := flowledgertest.New(t, flow.Define("trip",
		bookings.Undo(map[string]model.Expression{"ref": "ref"}, unbook),
		flow.Compensate("no-hotel", "hotel"),
		flow.Task("approve", flow.Users("mia")).Remind("1h", 2),
	))
	kit.Finish(kit.Start("trip", "lin", nil), "approve", "mia", api.Finish{Outcome: model.Reject})
	if want := []any{"hotel", "car", "budget"}; !slices.Equal(undone, want) {
		t.Errorf("undone were %v, not %v", undone, want)
	}
}
