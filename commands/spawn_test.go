package commands_test

import (
	"context"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/engine"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/model"
)

func callsItself(over model.Expression) model.Model {
	again := Call("r")
	again.Version, again.Each = model.Pin{Published: true}, &model.Each{Over: over}
	return Activity(again)
}

func TestARequestSpawnsOnlySoMuch(t *testing.T) {
	const limit = 300
	n := Open(t, engine.Config{SpawnLimit: limit})
	// Each instance calls two more and starts one more by a message, without end.
	runaway := callsItself("2")
	runaway.Nodes = append(runaway.Nodes, model.Node{ID: "send", Type: model.Send, Message: "again"})
	runaway.Lines[0].From = "send"
	runaway.Lines = append(runaway.Lines, model.Line{From: "start", To: "send"})
	runaway.Triggers = []model.Trigger{{Message: "again"}}
	n.Deploy("r", runaway)
	n.Deploy("leaf", Activity())
	n.Deploy("honest", Chain(Call("leaf")))
	first := n.Settled(n.Begin("r").ID)

	Equal(t, len(n.List(api.InstanceQuery{})), 1+limit)
	Contains(t, Must(n.Parked(t.Context(), api.Paging{})).Items[0].Error, fmt.Sprintf("request %q", first.ID))
	Equal(t, n.Settled(n.Begin("honest").ID).Status, api.StatusCompleted)
}

func TestACancelStopsNewChildrenBeforeItHasReachedThem(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := NewCluster(t, 1)
		n := c.Nodes[0]
		n.Deploy("r", callsItself("2"))
		// Children multiply ten times as fast as the cancel travels down.
		c.BeforeAppend(func(_ context.Context, batch []events.Event) error {
			if batch[0].Actor == "system" {
				time.Sleep(
					map[bool]time.Duration{true: 100 * time.Millisecond, false: time.Second}[batch[0].Type == "InstanceStarted"],
				)
			}
			return nil
		})
		root := n.Begin("r")
		Pass(350 * time.Millisecond)
		Must(n.CancelInstance(t.Context(), root.ID, ""))
		Pass(100 * time.Millisecond) // Those whose appends were under way.
		started := len(n.List(api.InstanceQuery{}))
		Pass(time.Minute)
		Equal(t, len(n.List(api.InstanceQuery{Status: api.StatusCancelled})), started)
		Equal(t, len(n.List(api.InstanceQuery{})), started)
	})
}

func TestACancelStopsARecursionThatNobodyWaitsFor(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n, again := Open(t, engine.Config{}), callsItself("2").Nodes[1]
		again.Wait = new(false)
		n.Deploy("r", Activity(model.Node{ID: "pause", Type: model.Timer, After: "1s"}, again, Task("a")))
		root := n.Begin("r")
		Pass(2500 * time.Millisecond)
		Must(n.CancelInstance(t.Context(), root.ID, ""))
		Pass(5 * time.Second)
		Equal(t, len(n.List(api.InstanceQuery{})), 7)
	})
}

func TestALoopThatOnlySendsOrEscalatesEndsToo(t *testing.T) {
	for _, step := range []model.Node{{ID: "s", Type: model.Send, Message: "m"}, {ID: "s", Type: model.Escalate}} {
		n, loop := Open(t, engine.Config{SpawnLimit: 20}), Activity(step)
		loop.Lines = append(loop.Lines, model.Line{From: "s", To: "s", Condition: "true"})
		loop.Lines[1].Default = true
		n.Deploy("loop", loop)
		n.Deploy("root", Chain(Call("loop")))
		n.Settled(n.Begin("root").ID)
		Contains(t, Must(n.Parked(t.Context(), api.Paging{})).Items[0].Error, "which is the limit")
	}
}
