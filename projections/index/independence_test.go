package index_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/engine"
	"github.com/flowledger/flowledger/internal/stores"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/model"
	"github.com/flowledger/flowledger/projections"
	"github.com/flowledger/flowledger/projections/index"
	"github.com/flowledger/flowledger/projections/work"
)

// heldIndex takes no writes until it is let go, like one that is far behind.
type heldIndex struct {
	index.Store
	free chan struct{}
}

func (h heldIndex) Commit(
	ctx context.Context, space projections.Space, expected, next string, changes index.Changes,
) error {
	select {
	case <-h.free:
		return h.Store.Commit(ctx, space, expected, next, changes)
	case <-ctx.Done():
		return ctx.Err()
	}
}

func TestWorkGoesOnWhileTheIndexIsBuilt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, c := t.Context(), NewCluster(t, 1)
		wait := model.Node{ID: "wait", Type: model.Timer, After: "PT1H"}
		c.Nodes[0].Deploy("d", Chain(wait, model.Node{ID: "job", Type: model.Service, Job: "post"},
			model.Node{ID: "paid", Type: model.Message, Message: "paid"}, Task("a")))
		run := Must(c.Nodes[0].StartInstance(ctx, api.StartInstance{DefinitionID: "d", BusinessKey: "k"}))
		OK(t, c.Nodes[0].Close())

		held := heldIndex{Must(stores.OpenIndex(ctx, stores.Memory, "", Quiet)), make(chan struct{})}
		n := NodeOf(t, Must(engine.Start(engine.Config{IndexStore: held, Logger: Quiet}, c.Log, c.Views)))
		Pass(time.Hour + time.Minute)
		OK(t, n.Ready(ctx))
		job := Must(n.ActivateJobs(ctx, api.ActivateJobs{Type: "post"}))[0]
		Must(n.CompleteJob(ctx, job.ID, api.CompleteJob{Lease: job.Lease}))
		Must(n.SendMessage(api.WithIdempotencyKey(ctx, "once"), api.Message{Name: "paid", BusinessKey: "k"}))
		Equal(t, Must(n.Finish(ctx, Must(n.Instance(ctx, run.ID)).WorkItems[0].ID, api.Finish{})).Status, api.StatusCompleted)
		n.Begin("d")
		Contains(t, RefusalOf(t, Failure(n.Instances(ctx, api.InstanceQuery{})), api.Unavailable).Detail, "is at 0%")

		close(held.free)
		Pass(time.Second)
		Equal(t, len(n.List(api.InstanceQuery{})), 2)
	})
}

func TestTheViewsKeepNothingOfAFinishedRequest(t *testing.T) {
	c, ctx := NewCluster(t, 1), t.Context()
	n := c.Nodes[0]
	n.Deploy("d", Chain(Task("a")))
	stored := func() int {
		Must(n.SendMessage(ctx, api.Message{Name: "waits for the views"}))
		entries, _, err := c.Views.Scan(ctx, work.Projection.Space(), []projections.Range{{To: "\xff", Limit: 100}})
		OK(t, err)
		return len(entries[0])
	}
	run := Must(n.StartInstance(ctx, api.StartInstance{DefinitionID: "d", BusinessKey: "k"}))
	Equal(t, stored() > 0, true)
	Must(n.Finish(ctx, run.WorkItems[0].ID, api.Finish{}))
	Equal(t, stored(), 0)
}
