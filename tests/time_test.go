package tests_test

import (
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/engine"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/model"
)

func TestATimerFiresOnTimeOnceAndOutlivesItsNode(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := NewCluster(t, 2)
		c.Nodes[0].Deploy("d", Chain(model.Node{ID: "t", Type: model.Timer, After: "10s"}, Task("a")))
		run := c.Nodes[0].Begin("d")
		Pass(10*time.Second - time.Millisecond)
		Equal(t, Must(c.Nodes[1].Instance(t.Context(), run.ID)).Active, []string{"t"})
		c.Restart(0)
		Pass(time.Millisecond)
		Equal(t, Must(c.Nodes[1].Instance(t.Context(), run.ID)).Active, []string{"a"})
		Equal(t, len(c.Nodes[0].Feed(api.EventQuery{Type: "TimerFired"})), 1)
	})
}

func TestCronStartsOnceATickAndCatchesUpOnceAtMost(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, ticking := NewCluster(t, 2), Chain(Task("a"))
		ticking.Triggers = []model.Trigger{{Cron: "*/10 * * * * *"}}
		started := func() int { return len(c.Nodes[0].List(api.InstanceQuery{})) }
		c.Nodes[0].Deploy("d", ticking)
		Pass(25 * time.Second)
		ticking.Name = "again"
		c.Nodes[1].Deploy("d", ticking)
		Pass(10 * time.Second)
		Equal(t, started(), 3)

		OK(t, c.Nodes[0].Close())
		OK(t, c.Nodes[1].Close())
		Pass(time.Hour)
		c.Restart(0)
		Pass(time.Second)
		Equal(t, started(), 4)

		Must(c.Nodes[0].SuspendDefinition(t.Context(), "d"))
		Pass(30 * time.Second)
		Must(c.Nodes[0].ActivateDefinition(t.Context(), "d"))
		Pass(time.Second)
		Equal(t, started(), 4)
		Pass(10 * time.Second)
		Must(c.Nodes[0].Retract(t.Context(), "d"))
		Pass(30 * time.Second)
		Equal(t, started(), 5)
	})
}

func TestAJobHasOneHolderAndALongPollWakesWhenItIsFree(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, ctx := NewCluster(t, 2), t.Context()
		c.Nodes[0].Deploy("d", Chain(model.Node{ID: "s", Type: model.Service, Job: "pay"}))
		leases := make(chan api.Job, 4)
		for _, n := range c.Nodes {
			go func() {
				leases <- Must(n.ActivateJobs(ctx, api.ActivateJobs{Type: "pay", Lease: "10s", Wait: "1m"}))[0]
			}()
		}
		Pass(time.Second)
		began := time.Now()
		c.Nodes[0].Begin("d")
		first := <-leases
		Equal(t, time.Since(began), 0)
		second := <-leases
		Equal(t, time.Since(began), 10*time.Second)

		Refused(t, Failure(c.Nodes[0].CompleteJob(ctx, first.ID, api.CompleteJob{Lease: first.Lease})), api.LeaseLost)
		Equal(t, Must(c.Nodes[0].CompleteJob(ctx, second.ID, api.CompleteJob{Lease: second.Lease})).Status,
			api.StatusCompleted)
	})
}

func TestAKeyReachesItsInstancesOrElseTheTriggers(t *testing.T) {
	c, order := NewCluster(t, 2), Chain(Task("a"), model.Node{ID: "m", Type: model.Message, Message: "order"})
	order.Triggers = []model.Trigger{{Message: "order"}}
	n := c.Nodes[0]
	n.Deploy("d", order)
	const rounds = 20
	for range rounds {
		var started, delivered atomic.Int64
		InParallel(t, 4, func(i int) error {
			delivery, err := c.Nodes[i%2].SendMessage(t.Context(), api.Message{Name: "order", BusinessKey: "o1"})
			started.Add(int64(len(delivery.Started)))
			delivered.Add(int64(len(delivery.Delivered)))
			return err
		})
		Equal(t, []int64{started.Load(), delivered.Load()}, []int64{1, 3})
		OK(t, n.Settle(t.Context()))
		Must(n.CancelInstance(t.Context(), n.List(api.InstanceQuery{})[0].ID, ""))
	}

	for _, key := range []string{"o2", ""} {
		once, message := api.WithIdempotencyKey(t.Context(), "k"+key), api.Message{Name: "order", BusinessKey: key}
		first := Must(n.SendMessage(once, message))
		Equal(t, len(first.Started), 1)
		Equal(t, Must(n.SendMessage(once, message)), first)
	}
	Equal(t, len(n.List(api.InstanceQuery{})), rounds+2)
}

func TestAKeyThatNoInstanceListensToStartsOneEachTime(t *testing.T) {
	n, order := Open(t, engine.Config{}), Chain(Task("a"))
	order.Triggers = []model.Trigger{{Message: "order"}}
	n.Deploy("d", order)
	for range 9 {
		Must(n.SendMessage(t.Context(), api.Message{Name: "order", BusinessKey: "o1"}))
	}
	Equal(t, len(n.List(api.InstanceQuery{BusinessKey: "o1"})), 9)
}

func TestASentMessageReachesThoseWhoWait(t *testing.T) {
	n := Open(t, engine.Config{})
	n.Deploy("listener", Chain(model.Node{ID: "m", Type: model.Message, Message: "go"}, Task("a")))
	n.Deploy("sender",
		Chain(model.Node{ID: "s", Type: model.Send, Message: "go", Inputs: map[string]model.Expression{"n": "1 + 1"}}))
	listener := n.Begin("listener")
	Equal(t, n.Settled(n.Begin("sender").ID).Status, api.StatusCompleted)
	Equal(t, n.Settled(listener.ID).Variables, model.Variables{"n": 2})
}
