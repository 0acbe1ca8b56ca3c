package tests_test

import (
	"time"

	"github.com/flowledger/flowledger/api"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/model"
)

// recordUndoing leaves a cancelled request that has undone its child's work, and has yet to undo its own.
func recordUndoing(n Node, clock stoppedClock) {
	ctx := n.T.Context()
	n.Deploy("booking", Activity(Undoable("room"), model.Node{ID: "regret", Type: model.Compensate}, Undoable("suite")))
	n.Deploy("journey", Chain(Undoable("budget"), Call("booking")))
	id := n.Begin("journey").ID
	n.DoJob("do", "B1")
	n.DoJob("do", "R1")
	n.DoJob("undo", "")
	Must(n.ActivateJobs(ctx, api.ActivateJobs{Type: "do", Lease: "1ms"}))
	Must(n.CancelInstance(ctx, id, ""))
	n.Settled(id)
	clock.advance(time.Millisecond)
	Equal(n.T, n.Settled(id).Undoing, []string{"budget"})
}
