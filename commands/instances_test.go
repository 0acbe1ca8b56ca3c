package commands_test

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"testing/synctest"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/engine"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/model"
)

func TestSuspendingARequestHoldsTheChildrenThatItWaitsFor(t *testing.T) {
	n, ctx := Open(t, engine.Config{}), t.Context()
	n.Deploy("leaf", Activity(Task("a")))
	n.Deploy("middle", Activity(Call("leaf")))
	apart := Call("leaf")
	apart.Wait = new(false)
	n.Deploy("root", Chain(apart, Call("middle")))
	root := n.Settled(n.Begin("root").ID)
	inbox := func() int {
		OK(t, n.Settle(ctx))
		return len(Must(n.As("", "ana").Inbox(ctx, api.InboxQuery{})).Items)
	}
	Equal(t, inbox(), 2)
	Must(n.SuspendInstance(ctx, root.ID))
	Equal(t, inbox(), 1)
	Must(n.ResumeInstance(ctx, root.ID))
	Equal(t, inbox(), 2)

	middle := n.List(api.InstanceQuery{DefinitionID: "middle"})[0]
	Must(n.SuspendInstance(ctx, middle.ID))
	Must(n.SuspendInstance(ctx, root.ID))
	Must(n.ResumeInstance(ctx, root.ID))
	Equal(t, inbox(), 1)
	Equal(t, n.Settled(middle.ID).Status, api.StatusSuspended)
}

func TestADeletedDefinitionsInstancesRefuseCommandsAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, ctx := NewCluster(t, 2), t.Context()
		c.Nodes[0].Deploy("leaf", Activity(Task("a")))
		c.Nodes[0].Deploy("d", Chain(Call("leaf")))
		c.Nodes[0].Settled(c.Nodes[0].Begin("d").ID)
		ofChild := Must(c.Nodes[0].WorkItems(ctx, api.WorkItemQuery{})).Items[0].ID
		c.Nodes[0].Deploy("d", Chain(Task("a"), Task("b")))
		item := c.Nodes[1].Begin("d").WorkItems[0].ID
		Must(c.Nodes[1].Claim(ctx, item))
		OK(t, c.Nodes[0].DeleteDefinition(ctx, api.DeleteDefinition{DefinitionID: "d"}))
		Refused(t, Failure(c.Nodes[0].Finish(ctx, item, api.Finish{})), api.NotFound)
		Refused(t, Failure(c.Nodes[0].Finish(ctx, ofChild, api.Finish{})), api.NotFound)
		synctest.Wait() // The other node hears of it, and no subscriber's pace has passed.
		Refused(t, Failure(c.Nodes[1].Finish(ctx, item, api.Finish{})), api.NotFound)
		Equal(t, c.Nodes[0].Feed(api.EventQuery{Type: "WorkItemFinished"}), nil)
	})
}

func TestALongRunAnswersFromItsFirstWait(t *testing.T) {
	n := Open(t, engine.Config{})
	many := Task("a")
	many.Each = &model.Each{Over: "1200"}
	n.Deploy("d", Chain(many))
	run := n.Begin("d")
	Equal(t, []any{run.Status, len(run.WorkItems)}, []any{api.StatusRunning, 1200})
}

func TestALongRunGoesOnAfterItsNodeIsLost(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := NewCluster(t, 1)
		many := Task("a")
		many.Each = &model.Each{Over: "1200"}
		c.Nodes[0].Deploy("d", Chain(many))
		c.BeforeAppend(func(_ context.Context, batch []events.Event) error {
			if batch[0].Type == "RunContinued" {
				return errors.New("the node is about to be lost")
			}
			return nil
		})
		run := c.Nodes[0].Begin("d")
		Equal(t, len(run.WorkItems) < 1200, true)
		OK(t, c.Nodes[0].Close())
		c.Heal()
		c.Restart(0)
		Equal(t, len(c.Nodes[0].Settled(run.ID).WorkItems), 1200)
	})
}

func TestAnIncidentIsLoggedAndCounted(t *testing.T) {
	c := NewCluster(t, 1)
	n := c.Nodes[0]
	n.Deploy("d", Chain(model.Node{ID: "sum", Type: model.Set, Values: map[string]model.Expression{"x": "unset + 1"}}))
	run := n.Begin("d")
	Contains(t, c.Logged(), fmt.Sprintf(`incident" tenant=default instance=%s definition=d node=sum`, run.ID))
	Contains(t, n.Metrics(), "flowledger_incidents_total 1")
}

func TestAValueOfTheWrongDeclaredTypeIsRefusedByEveryWayIn(t *testing.T) {
	n, ctx := Open(t, engine.Config{}), t.Context()
	m := Chain(Task("a"), awaits("m"), model.Node{ID: "job", Type: model.Service, Job: "j"})
	m.Inputs = []model.Field{{Name: "sum", Type: model.TypeNumber}}
	n.Deploy("d", m)
	run, text, number := n.Begin("d"), model.Variables{"sum": "310"}, model.Variables{"sum": 310}

	Refused(t, Failure(n.Finish(ctx, run.WorkItems[0].ID, api.Finish{Variables: text})), api.InvalidInput)
	Must(n.Finish(ctx, run.WorkItems[0].ID, api.Finish{Variables: number}))
	Refused(t, Failure(n.SendMessage(ctx, api.Message{Name: "m", InstanceID: run.ID, Variables: text})), api.InvalidInput)
	Must(n.SendMessage(ctx, api.Message{Name: "m", InstanceID: run.ID, Variables: number}))
	job := Must(n.ActivateJobs(ctx, api.ActivateJobs{Type: "j"}))[0]
	Refused(t, Failure(n.CompleteJob(ctx, job.ID, api.CompleteJob{Lease: job.Lease, Variables: text})), api.InvalidInput)
	Must(n.CompleteJob(ctx, job.ID, api.CompleteJob{Lease: job.Lease, Variables: number}))
}
