package tests

import (
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/flowledger/flowledger/internal/engine"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

// pass lets time go by on a bubble's fake clock, and the engine do what it then does of itself.
func pass(duration time.Duration) {
	time.Sleep(duration)
	synctest.Wait()
}

func TestATimerFiresOnTimeOnceAndOutlivesItsNode(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newCluster(t, 2)
		c.nodes[0].deploy("d", chain(model.Node{ID: "t", Type: model.Timer, After: "10s"}, task("a")))
		run := c.nodes[0].begin("d")
		pass(10*time.Second - time.Millisecond)
		equal(t, must(c.nodes[1].Instance(t.Context(), run.ID)).Active, []string{"t"})
		c.restart(0)
		pass(time.Millisecond)
		equal(t, must(c.nodes[1].Instance(t.Context(), run.ID)).Active, []string{"a"})
		equal(t, len(c.nodes[0].feed(api.EventQuery{Type: "TimerFired"})), 1)
	})
}

func TestCronStartsOnceATickAndCatchesUpOnceAtMost(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, ticking := newCluster(t, 2), chain(task("a"))
		ticking.Triggers = []model.Trigger{{Cron: "*/10 * * * * *"}}
		started := func() int { return len(c.nodes[0].list(api.InstanceQuery{})) }
		c.nodes[0].deploy("d", ticking)
		pass(25 * time.Second)
		ticking.Name = "again"
		c.nodes[1].deploy("d", ticking)
		pass(10 * time.Second)
		equal(t, started(), 3)

		ok(t, c.nodes[0].Close())
		ok(t, c.nodes[1].Close())
		pass(time.Hour)
		c.restart(0)
		pass(time.Second)
		equal(t, started(), 4)

		must(c.nodes[0].SuspendDefinition(t.Context(), "d"))
		pass(30 * time.Second)
		must(c.nodes[0].ActivateDefinition(t.Context(), "d"))
		pass(time.Second)
		equal(t, started(), 4)
		pass(10 * time.Second)
		must(c.nodes[0].Retract(t.Context(), "d"))
		pass(30 * time.Second)
		equal(t, started(), 5)
	})
}

func TestAJobHasOneHolderAndALongPollWakesWhenItIsFree(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, ctx := newCluster(t, 2), t.Context()
		c.nodes[0].deploy("d", chain(model.Node{ID: "s", Type: model.Service, Job: "pay"}))
		leases := make(chan api.Job, 4)
		for _, n := range c.nodes {
			go func() {
				leases <- must(n.ActivateJobs(ctx, api.ActivateJobs{Type: "pay", Lease: "10s", Wait: "1m"}))[0]
			}()
		}
		pass(time.Second)
		began := time.Now()
		c.nodes[0].begin("d")
		first := <-leases
		equal(t, time.Since(began), 0)
		second := <-leases
		equal(t, time.Since(began), 10*time.Second)

		refused(t, failure(c.nodes[0].CompleteJob(ctx, first.ID, api.CompleteJob{Lease: first.Lease})), api.LeaseLost)
		equal(t, must(c.nodes[0].CompleteJob(ctx, second.ID, api.CompleteJob{Lease: second.Lease})).Status,
			api.StatusCompleted)
	})
}

func TestAKeyReachesItsInstancesOrElseTheTriggers(t *testing.T) {
	c, order := newCluster(t, 2), chain(task("a"), model.Node{ID: "m", Type: model.Message, Message: "order"})
	order.Triggers = []model.Trigger{{Message: "order"}}
	n := c.nodes[0]
	n.deploy("d", order)
	const rounds = 20
	for range rounds {
		var started, delivered atomic.Int64
		inParallel(t, 4, func(i int) error {
			delivery, err := c.nodes[i%2].SendMessage(t.Context(), api.Message{Name: "order", BusinessKey: "o1"})
			started.Add(int64(len(delivery.Started)))
			delivered.Add(int64(len(delivery.Delivered)))
			return err
		})
		equal(t, []int64{started.Load(), delivered.Load()}, []int64{1, 3})
		ok(t, n.Settle(t.Context()))
		must(n.CancelInstance(t.Context(), n.list(api.InstanceQuery{})[0].ID, ""))
	}

	for _, key := range []string{"o2", ""} {
		once, message := api.WithIdempotencyKey(t.Context(), "k"+key), api.Message{Name: "order", BusinessKey: key}
		first := must(n.SendMessage(once, message))
		equal(t, len(first.Started), 1)
		equal(t, must(n.SendMessage(once, message)), first)
	}
	equal(t, len(n.list(api.InstanceQuery{})), rounds+2)
}

func TestAKeyThatNoInstanceListensToStartsOneEachTime(t *testing.T) {
	n, order := open(t, engine.Config{}), chain(task("a"))
	order.Triggers = []model.Trigger{{Message: "order"}}
	n.deploy("d", order)
	for range 9 {
		must(n.SendMessage(t.Context(), api.Message{Name: "order", BusinessKey: "o1"}))
	}
	equal(t, len(n.list(api.InstanceQuery{BusinessKey: "o1"})), 9)
}

func TestASentMessageReachesThoseWhoWait(t *testing.T) {
	n := open(t, engine.Config{})
	n.deploy("listener", chain(model.Node{ID: "m", Type: model.Message, Message: "go"}, task("a")))
	n.deploy("sender",
		chain(model.Node{ID: "s", Type: model.Send, Message: "go", Inputs: map[string]model.Expression{"n": "1 + 1"}}))
	listener := n.begin("listener")
	equal(t, n.settled(n.begin("sender").ID).Status, api.StatusCompleted)
	equal(t, n.settled(listener.ID).Variables, model.Variables{"n": 2})
}
