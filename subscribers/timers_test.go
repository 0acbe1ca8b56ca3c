package subscribers_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/model"
)

func timer(after model.Duration) model.Node {
	return model.Node{ID: "wait", Type: model.Timer, After: after}
}

func TestATimerThatCannotFireIsParkedAndStillFiresAfterASuspension(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, ctx := NewCluster(t, 1), t.Context()
		n := c.Nodes[0]
		n.Deploy("d", Chain(timer("1s")))
		failAppendsOf(c, "TimerFired", "default")
		stuck := n.Begin("d")
		Pass(untilParked)
		c.Heal()
		later := n.Begin("d")
		Pass(2 * time.Second)
		Equal(t, n.Settled(later.ID).Status, api.StatusCompleted)
		Equal(t, n.Settled(stuck.ID).Status, api.StatusRunning)
		Equal(t, parkedOf(n)[0].InstanceID, stuck.ID)

		Must(n.SuspendInstance(ctx, stuck.ID))
		Equal(t, Must(n.RetryAllParked(ctx)).Done, 1)
		Must(n.ResumeInstance(ctx, stuck.ID))
		Pass(time.Second)
		Equal(t, Must(n.Instance(ctx, stuck.ID)).Status, api.StatusCompleted)
	})
}

func TestATickThatCannotStartHidesNoLaterOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := NewCluster(t, 2)
		n, timed := c.Nodes[0], Chain()
		timed.Triggers = []model.Trigger{{Every: "3m"}}
		n.Deploy("d", timed)
		failAppendsOf(c, "InstanceStarted", "default")
		Pass(3*time.Minute + untilParked)
		c.Heal()
		Pass(time.Minute + time.Second)
		Equal(t, len(n.List(api.InstanceQuery{})), 1)
		Equal(t, parkedOf(n)[0].DefinitionID, "d")

		Equal(t, Must(n.RetryAllParked(t.Context())), api.ParkedRetries{Done: 1})
		Equal(t, len(n.List(api.InstanceQuery{})), 2)
	})
}

func TestOneTenantsTimersHoldUpNoOthers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := NewCluster(t, 1)
		busy, calm := c.Nodes[0], c.Nodes[0].In("calm")
		busy.Deploy("d", Chain(timer("1s")))
		calm.Deploy("d", Chain(timer("1100ms")))
		// Enough to fill the tenant's window and all of the node's slots, each of which then takes long.
		InParallel(t, 1100,
			func(int) error { return Failure(busy.StartInstance(t.Context(), api.StartInstance{DefinitionID: "d"})) })
		run := calm.Begin("d")
		release := make(chan struct{})
		defer close(release)
		c.BeforeAppend(func(_ context.Context, batch []events.Event) error {
			if batch[0].Stream.Tenant() == "default" {
				<-release
			}
			return nil
		})
		Pass(1100 * time.Millisecond)
		Equal(t, Must(calm.Instance(t.Context(), run.ID)).Status, api.StatusCompleted)
	})
}
