package subscribers_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/model"
	"github.com/flowledger/flowledger/projections/work"
)

func TestAnUnreadableEventStopsOnlyItsOwnStream(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, ctx := NewCluster(t, 1), t.Context()
		n := c.Nodes[0]
		n.Deploy("d", Chain(Task("a"), timer("1s")))
		damaged := n.Begin("d")
		AppendForeign(t, c.Log, events.KindInstance, damaged.ID)

		sound := n.Begin("d")
		Must(n.Finish(ctx, sound.WorkItems[0].ID, api.Finish{}))
		Pass(2 * time.Second)
		Equal(t, IDOf(n.List(api.InstanceQuery{Status: api.StatusCompleted})[0]), sound.ID)
		OK(t, n.Ready(ctx))
		Must(n.Rebuild(ctx))

		Refused(t, Failure(n.Finish(ctx, damaged.WorkItems[0].ID, api.Finish{})), api.Internal)
		parked := parkedOf(n)
		Equal(t, []string{parked[0].Subscriber, parked[0].InstanceID}, []string{"unreadable", damaged.ID})
		Contains(t, parked[0].Error, "FromElsewhere")
		history := Must(n.InstanceHistory(ctx, damaged.ID, api.Paging{})).Items
		Equal(t, string(history[len(history)-1].Data), "null")
	})
}

func TestADamagedRequestKeepsNoOthersJobsOrItemsFromAnyone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, ctx := NewCluster(t, 1), t.Context()
		n := c.Nodes[0]
		Must(n.PutUser(ctx, "ana", api.PutUser{}))
		Must(n.PutUser(ctx, "bo", api.PutUser{}))
		n.Deploy("job", Chain(model.Node{ID: "job", Type: model.Service, Job: "post"}))
		n.Deploy("task", Chain(Task("a")))
		damagedJob, damagedTask := n.Begin("job"), n.Begin("task")
		AppendForeign(t, c.Log, events.KindInstance, damagedJob.ID)
		AppendForeign(t, c.Log, events.KindInstance, damagedTask.ID)
		Pass(time.Second)
		n.Begin("task")

		for range 2 {
			sound := n.Begin("job")
			Equal(t, Must(n.ActivateJobs(ctx, api.ActivateJobs{Type: "post"}))[0].InstanceID, sound.ID)
		}
		Equal(t, strings.Count(c.Logged(), "a job is passed over"), 1)
		handed := Must(n.HandOver(ctx, "ana", "bo"))
		Equal(t, []string{handed.Refused[0].ID, string(handed.Refused[0].Code)},
			[]string{damagedTask.WorkItems[0].ID, string(api.Internal)})
		Equal(t, handed.Items, 1)
	})
}

func TestADamagedRetentionHoldsUpNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, ctx := NewCluster(t, 1), t.Context()
		n := c.Nodes[0]
		for _, id := range []string{"a", "b"} {
			n.Deploy(id, Chain())
			Must(n.SetRetention(ctx, id, api.SetRetention{After: "1s"}))
		}
		AppendForeign(t, c.Log, events.KindRetention, "a")
		n.Begin("b")
		Pass(10 * time.Second)
		Equal(t, n.List(api.InstanceQuery{}), nil)
	})
}

func TestANodeThatMeetsANewerLogStopsAndHarmsNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, ctx := NewCluster(t, 1), t.Context()
		n := c.Nodes[0]
		n.Deploy("d", Chain(timer("1m")))
		run := n.Begin("d")
		Pass(2 * time.Second)
		known := Must(c.Log.Head(ctx))
		OK(t, c.Log.RaiseFormat(ctx, events.FormatVersion+1))
		AppendForeign(t, c.Log, events.KindInstance, run.ID)
		head := Must(c.Log.Head(ctx))

		<-n.Done()
		Contains(t, n.Err().Error(), "upgrade Flowledger")
		Contains(t, c.Logged(), "upgrade Flowledger")
		Refused(t, n.Ready(ctx), api.Unavailable)
		Refused(t, Failure(n.StartInstance(ctx, api.StartInstance{DefinitionID: "d"})), api.Unavailable)
		Pass(2 * time.Minute)
		OK(t, n.Close())
		Equal(t, Must(c.Log.Head(ctx)), head)
		// The newer nodes go on from these.
		for _, name := range []string{"calls", "deletes", "repins", "runs", "unreadable"} {
			Equal(t, Must(c.Log.Checkpoint(ctx, name)), known)
		}
		_, checkpoint, err := c.Views.Get(ctx, work.Projection.Space(), nil)
		OK(t, err)
		Contains(t, checkpoint+".", fmt.Sprintf(":%d.", known))
	})
}

func TestTheFormatIsRaisedBeforeTheFirstEventThatNeedsIt(t *testing.T) {
	c, ctx := NewCluster(t, 1), t.Context()
	n := c.Nodes[0]
	n.Deploy("d", Chain(Task("a")))
	n.Settled(n.Begin("d").ID)
	Equal(t, Must(c.Log.Format(ctx)), events.FirstFormat)

	var formatAtAppend int
	c.BeforeAppend(func(_ context.Context, batch []events.Event) (err error) {
		formatAtAppend, err = c.Log.Format(ctx)
		return err
	})
	Must(n.SendMessage(api.WithIdempotencyKey(ctx, "k"), api.Message{Name: "m"}))
	Equal(t, formatAtAppend, 2)
}

func TestASubscriberThatIsNewBeginsWhereTheReleaseBeforeStopped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, ctx := NewCluster(t, 1), t.Context()
		c.Nodes[0].Deploy("d", Chain(Task("a")))
		before, after := c.Nodes[0].Begin("d"), c.Nodes[0].Begin("d")
		OK(t, c.Nodes[0].Close())
		// A release without the subscriber "unreadable" has got past the first of two events for it.
		AppendForeign(t, c.Log, events.KindInstance, before.ID)
		OK(t, c.Log.SaveCheckpoint(ctx, "calls", Must(c.Log.Head(ctx))))
		OK(t, errors.Join(c.Log.SaveCheckpoint(ctx, "unreadable", 0), c.Log.SaveCheckpoint(ctx, "unreadable/begin", 0)))
		AppendForeign(t, c.Log, events.KindInstance, after.ID)

		c.Restart(0)
		OK(t, c.Nodes[0].Settle(ctx))
		Equal(t, Pluck(parkedOf(c.Nodes[0]), func(w api.ParkedWork) string { return w.InstanceID }), []string{after.ID})
	})
}
