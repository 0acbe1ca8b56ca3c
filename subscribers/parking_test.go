package subscribers_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/paging"
	"github.com/flowledger/flowledger/internal/engine"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/model"
)

// failAppendsOf makes every append with a type of event fail, though the log is well.
func failAppendsOf(c *Cluster, eventType, tenant string) {
	c.BeforeAppend(func(_ context.Context, batch []events.Event) error {
		if batch[0].Type == eventType && batch[0].Stream.Tenant() == tenant {
			return errors.New("this append never works")
		}
		return nil
	})
}

func parkedOf(n Node) []api.ParkedWork {
	return Must(
		paging.All(func(part api.Paging) (api.Page[api.ParkedWork], error) { return n.Parked(n.T.Context(), part) }),
	)
}

// untilParked is longer than the retries of any failure.
const untilParked = 2 * time.Minute

func TestWorkThatKeepsFailingIsParkedOnceAndRetriedByAnAdmin(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, ctx := NewCluster(t, 2), t.Context()
		n := c.Nodes[0]
		n.Deploy("leaf", Activity())
		n.Deploy("root", Chain(Call("leaf"), Task("after")))
		failAppendsOf(c, "ChildEnded", "default")
		root := n.Begin("root")
		Pass(untilParked)

		parked := parkedOf(c.Nodes[1])
		Equal(t, Pluck(parked, func(w api.ParkedWork) string { return w.Subscriber + " " + w.EventType }),
			[]string{"calls InstanceCompleted"})
		Contains(t, parked[0].Error, "this append never works")
		Equal(t, Must(n.Health(ctx)).Parked, 1)
		Contains(t, n.Metrics(), `flowledger_parked_work{subscriber="calls"} 1`)
		Equal(t, strings.Count(c.Logged(), "work is parked"), 1)
		Equal(t, parkedOf(n.In("other")), nil)

		Equal(t, Must(n.RetryParked(ctx, parked[0].ID)).Failed, 1)
		c.Heal()
		c.Restart(0)
		n = c.Nodes[0]
		Must(n.Rebuild(ctx))
		Equal(t, parkedOf(n)[0].Retries, 1)

		Equal(t, Must(n.RetryAllParked(ctx)), api.ParkedRetries{Done: 1})
		Equal(t, n.Settled(root.ID).Active, []string{"after"})
		Equal(t, parkedOf(n), nil)
		Contains(t, n.Metrics(), `flowledger_parked_work{subscriber="calls"} 0`)
		Refused(t, Failure(n.RetryParked(ctx, parked[0].ID)), api.NotFound)
	})
}

func TestFailingWorkHoldsUpNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := NewCluster(t, 1)
		n, other := c.Nodes[0], c.Nodes[0].In("other")
		many := Call("leaf")
		many.Each = &model.Each{Over: "200"}
		n.Deploy("leaf", Activity())
		n.Deploy("many", Chain(many))
		other.Deploy("leaf", Activity())
		other.Deploy("root", Chain(Call("leaf")))
		failAppendsOf(c, "ChildEnded", "default")
		n.Begin("many")
		Pass(100 * time.Millisecond)

		root := other.Begin("root")
		Pass(100 * time.Millisecond)
		Equal(t, Must(other.Instance(t.Context(), root.ID)).Status, api.StatusCompleted)
		Pass(untilParked)
		Equal(t, len(parkedOf(n)), 200)
	})
}

func TestARefusedMessageIsParkedAndCanBeSentAgain(t *testing.T) {
	n, ctx := Open(t, engine.Config{}), t.Context()
	strict := Chain(Task("a"))
	strict.Inputs, strict.Triggers = []model.Field{{Name: "x", Required: true}}, []model.Trigger{{Message: "go"}}
	n.Deploy("strict", strict)
	n.Deploy("sender", Chain(model.Node{ID: "send", Type: model.Send, Message: "go"}))
	for range 2 {
		Equal(t, n.Settled(n.Begin("sender").ID).Status, api.StatusCompleted)
	}
	parked := parkedOf(n)
	Contains(t, parked[0].Error, `"x"`)

	strict.Inputs = nil
	n.Deploy("strict", strict)
	OK(t, n.DismissParked(ctx, parked[1].ID))
	Equal(t, Must(n.RetryAllParked(ctx)), api.ParkedRetries{Done: 1})
	Equal(t, len(n.List(api.InstanceQuery{DefinitionID: "strict"})), 1)
	Equal(t, n.Feed(api.EventQuery{Type: "ParkedWorkDismissed"})[0].Actor, "admin")
}

func TestAnOutageParksNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := NewCluster(t, 1)
		n := c.Nodes[0]
		n.Deploy("d", Chain(timer("1m")))
		run := n.Begin("d")
		Pass(time.Second)
		c.Inject(func(call string) Fault { return map[string]Fault{"append": Fails, "writable": Fails}[call] })
		Pass(2 * untilParked)
		Refused(t, n.Ready(t.Context()), api.Unavailable)

		c.Heal()
		Pass(10 * time.Second)
		Equal(t, Must(n.Instance(t.Context(), run.ID)).Status, api.StatusCompleted)
		Equal(t, n.Feed(api.EventQuery{Type: "WorkParked"}), nil)
	})
}

func TestARefusalIsParkedBeforeItsSenderGoesOnAndItsRetryReachesNobodyNew(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, strict := NewCluster(t, 1), Chain()
		n := c.Nodes[0]
		strict.Inputs, strict.Triggers = []model.Field{{Name: "x", Required: true}}, []model.Trigger{{Message: "go"}}
		n.Deploy("strict", strict)
		n.Deploy("sender", Chain(model.Node{ID: "send", Type: model.Send, Message: "go"}))
		n.Deploy("waiter", Chain(model.Node{ID: "await", Type: model.Message, Message: "go"}))
		failAppendsOf(c, "WorkParked", "default")
		sender := n.Begin("sender")
		Equal(t, sender.Active, []string{"send"})
		c.Heal()
		Equal(t, n.Settled(sender.ID).Status, api.StatusCompleted)

		newcomer := n.Begin("waiter")
		Equal(t, Must(n.RetryAllParked(t.Context())).Failed, 1)
		Equal(t, n.Settled(newcomer.ID).Status, api.StatusRunning)
	})
}
