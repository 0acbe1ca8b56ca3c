package queries_test

import (
	"testing"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/engine"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
)

func TestARequestReadsAsReturnedOnlyUntilItMovesOn(t *testing.T) {
	t.Parallel()
	n, ctx := Open(t, engine.Config{}), t.Context()
	n.Deploy("d", Chain(Task("a", "ana"), Task("b", "bo")))
	run := Must(n.As("", "ana").Finish(ctx, n.Begin("d").WorkItems[0].ID, api.Finish{}))
	run = Must(n.As("", "bo").Return(ctx, run.WorkItems[0].ID, api.Handover{To: "a", Comment: "Look again"}))
	Equal(t, run.Cause, &api.Cause{Kind: api.CauseReturned, By: "bo", Comment: "Look again"})
	Equal(t, n.List(api.InstanceQuery{})[0].Cause, &api.Cause{Kind: api.CauseReturned, By: "bo"})
	Equal(t, Must(n.As("", "ana").Finish(ctx, run.WorkItems[0].ID, api.Finish{})).Cause, nil)
	Equal(t, n.List(api.InstanceQuery{})[0].Cause, nil)
}

func TestThoseWhomAWithdrawnRequestWaitedForStillFindIt(t *testing.T) {
	t.Parallel()
	n, ctx := Open(t, engine.Config{}), t.Context()
	n.Deploy("d", Chain(Task("a", "ana", "lin"), Task("b", "bo")))
	lin := n.As("", "lin")
	id := Must(lin.StartInstance(ctx, api.StartInstance{DefinitionID: "d"})).ID
	Must(lin.CancelInstance(ctx, id, "The trip is off"))
	Equal(t, Must(n.As("", "ana").Instance(ctx, id)).Cause,
		&api.Cause{Kind: api.CauseWithdrawn, By: "lin", Comment: "The trip is off"})
	Equal(t, api.CodeOf(Failure(n.As("", "bo").Instance(ctx, id))), api.NotFound)
	withdrawn := func(user string) int {
		return len(Must(n.As("", user).Inbox(ctx, api.InboxQuery{View: api.InboxWithdrawn})).Items)
	}
	Equal(t, []int{withdrawn("ana"), withdrawn("bo"), withdrawn("lin")}, []int{1, 0, 0})
	OK(t, n.DeleteInstance(ctx, id))
	Equal(t, withdrawn("ana"), 0)
}
