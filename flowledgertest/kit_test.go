package flowledgertest_test

import (
	"context"
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/flow"
	"github.com/flowledger/flowledger/flowledgertest"
	"github.com/flowledger/flowledger/model"
)

func TestAWorkflowRunsOnTheFakeClock(t *testing.T) {
	attempts := 0
	pay := func(context.Context, api.Job) (model.Variables, error) {
		attempts++
		if attempts == 1 {
			return nil, errors.New("the bank is down")
		}
		return model.Variables{"receipt": "r1"}, nil
	}
	kit := flowledgertest.New(t, flow.Define("claim",
		flow.Task("review", flow.Users("ana")),
		flow.Node(model.Node{ID: "cool-off", Type: model.Timer, After: "48h"}),
		flow.Service("pay", nil, pay),
	))
	id := kit.Start("claim", "lin", nil)
	kit.Finish(id, "review", "ana", api.Finish{})

	kit.Advance(47 * time.Hour)
	if active := kit.Instance(id).Active; !slices.Equal(active, []string{"cool-off"}) {
		t.Fatalf("it waits at %v", active)
	}
	kit.Advance(time.Hour)
	if claim := kit.Instance(id); claim.Status != api.StatusCompleted || claim.Variables["receipt"] != "r1" ||
		attempts != 2 {
		t.Errorf("after %d attempts it is %+v", attempts, claim)
	}
}
