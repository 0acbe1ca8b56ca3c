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
	"github.com/flowledger/flowledger/internal/engine"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/model"
)

// undoAll works every undo, holds each to be the only one on offer, and gives what they took back.
func undoAll(n Node) (refs []string) {
	for {
		OK(n.T, n.Settle(n.T.Context()))
		jobs := Must(n.ActivateJobs(n.T.Context(), api.ActivateJobs{Type: "undo", Max: 10}))
		if len(jobs) == 0 {
			return refs
		}
		Equal(n.T, len(jobs), 1)
		Must(n.CompleteJob(n.T.Context(), jobs[0].ID, api.CompleteJob{Lease: jobs[0].Lease}))
		refs = append(refs, jobs[0].Inputs["ref"].(string))
	}
}

// beginTrip has done "B1" itself, "H1" and "H2" in a child that has completed, and "F1" in one that waits for a task.
func beginTrip(n Node) string {
	n.Deploy("hotel", Activity(Undoable("room"), Undoable("meals")))
	n.Deploy("flight", Activity(Undoable("seat"), Task("confirm")))
	n.Deploy("agency", Activity(Call("flight")))
	n.Deploy("trip", Chain(Undoable("budget"), Call("hotel"), Call("agency")))
	id := n.Begin("trip").ID
	for _, ref := range []string{"B1", "H1", "H2", "F1"} {
		n.DoJob("do", ref)
	}
	return id
}

func TestChildrenAreUndoneInTheirTurnWhetherTheyHaveCompletedOrNot(t *testing.T) {
	n := Open(t, engine.Config{})
	id := beginTrip(n)
	Equal(t, Must(n.CancelInstance(t.Context(), id, "")).Undoing, []string{"call-agency", "call-hotel", "budget"})
	Equal(t, undoAll(n), []string{"F1", "H2", "H1", "B1"})
	Equal(t, n.Settled(id).Undoing, nil)
	Equal(t, n.List(api.InstanceQuery{DefinitionID: "hotel"})[0].Status, api.StatusCompleted)
}

func TestARejectionInAChildUndoesItsWorkBeforeItsCallers(t *testing.T) {
	n := Open(t, engine.Config{})
	id := beginTrip(n)
	item := Must(n.WorkItems(t.Context(), api.WorkItemQuery{Status: api.ItemOpen})).Items[0]
	Must(n.Finish(t.Context(), item.ID, api.Finish{Outcome: model.Reject}))
	Equal(t, n.Settled(id).Status, api.StatusRejected)
	Equal(t, undoAll(n), []string{"F1", "H2", "H1", "B1"})
}

func TestADeletedChildIsNotWaitedFor(t *testing.T) {
	n := Open(t, engine.Config{})
	id := beginTrip(n)
	Must(n.CancelInstance(t.Context(), id, ""))
	n.Settled(id)
	OK(t, n.DeleteInstance(t.Context(), n.List(api.InstanceQuery{DefinitionID: "flight"})[0].ID))
	Equal(t, undoAll(n), []string{"H2", "H1", "B1"})
}

func TestDeletingADefinitionDropsWhatItsInstancesHadLeftToUndo(t *testing.T) {
	n := Open(t, engine.Config{})
	Must(n.CancelInstance(t.Context(), beginTrip(n), ""))
	OK(t, n.DeleteDefinition(t.Context(), api.DeleteDefinition{DefinitionID: "trip"}))
	Equal(t, undoAll(n), nil)
}

func TestUndoingOutlastsARebuildAndShowsInThePast(t *testing.T) {
	n := Open(t, engine.Config{})
	n.Deploy("d", Chain(Undoable("a"), Undoable("b"), Task("c")))
	id := n.Begin("d").ID
	n.DoJob("do", "A")
	n.DoJob("do", "B")
	cancelled := Must(n.CancelInstance(t.Context(), id, ""))
	Must(n.Rebuild(t.Context()))
	n.Begin("d")
	listed := n.List(api.InstanceQuery{Undoing: true})
	Equal(t, Pluck(listed, func(i api.Instance) []string { return i.Undoing }), [][]string{{"b", "a"}})
	Equal(t, undoAll(n), []string{"B", "A"})
	Equal(t, n.List(api.InstanceQuery{Undoing: true}), nil)
	Equal(t, Must(n.InstanceAt(t.Context(), id, api.Moment{Revision: &cancelled.Revision})).Undoing, []string{"b", "a"})
	trail := Must(n.Trail(t.Context(), id, api.Paging{})).Items
	Equal(t, Pluck(trail, func(v api.Visit) bool { return v.UndoneAt != nil }), []bool{false, true, true, false})
}

func TestAWaitingWorkerGetsTheUndoOnceALeaseThatWasCutShortRunsOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := Open(t, engine.Config{})
		n.Deploy("d", Chain(Undoable("a"), Undoable("b")))
		id := n.Begin("d").ID
		n.DoJob("do", "A")
		late := n.Lease("do")
		Must(n.SuspendInstance(t.Context(), id))
		Must(n.CancelInstance(t.Context(), id, ""))
		Pass(30 * time.Second)
		jobs := Must(n.ActivateJobs(t.Context(), api.ActivateJobs{Type: "undo", Wait: "1m"}))
		Equal(t, []any{jobs[0].Node, time.Now().Before(late.LeaseEnds)}, []any{"a", false})
		Refused(t, Failure(n.CompleteJob(t.Context(), late.ID, api.CompleteJob{Lease: late.Lease})), api.LeaseLost)
	})
}

func TestAChildWhoseCallIsOverDoesNoMoreWorkWhileItsCancelIsOnTheWay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := NewCluster(t, 1)
		n := c.Nodes[0]
		n.Deploy("child", Activity(Undoable("late")))
		n.Deploy("d", Chain(Call("child")))
		id := n.Settled(n.Begin("d").ID).ID
		c.BeforeAppend(func(_ context.Context, batch []events.Event) error {
			if strings.Contains(string(batch[0].Stream), "/call-") && batch[0].Type == "NodesCancelled" {
				return errors.New("not yet")
			}
			return nil
		})
		Must(n.CancelInstance(t.Context(), id, ""))
		Equal(t, Must(n.ActivateJobs(t.Context(), api.ActivateJobs{Type: "do"})), nil)
		c.Heal()
		Equal(t, n.Settled(id).Undoing, nil)
	})
}
