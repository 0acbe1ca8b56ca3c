package tests_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/engine"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/model"
)

func TestADraftKeepsItsNumberUntilItIsPublished(t *testing.T) {
	n, ctx := Open(t, engine.Config{}), t.Context()
	first, second := n.Save("d", Chain(Task("a"))), n.Save("d", Chain(Task("b")))
	Equal(t, second.VersionID, first.VersionID)
	Refused(t, Failure(n.StartInstance(ctx, api.StartInstance{DefinitionID: "d"})), api.NotPublished)

	Must(n.Publish(ctx, "d"))
	n.Save("d", Chain(Task("c")))
	Equal(t, n.Flags("d"), "2L 1P")
	for selector, want := range map[api.Selector]int{
		api.Latest: 2, api.Published: 1, api.LatestOrPublished: 1, api.Draft: 2, "1": 1,
	} {
		Equal(t, Must(n.Definition(ctx, "d", selector)).Version, want)
	}
	Equal(t, n.Begin("d").Active, []string{"b"})
	Equal(t, Must(n.Diff(ctx, "d", "", "")).Changes[0],
		api.Change{Kind: "added", Part: "node", ID: "c", Now: `{"candidate":{"userIds":["ana"]},"id":"c","type":"task"}`})
}

func TestAPublishedVersionNeverChangesAndItsNumberIsNeverReused(t *testing.T) {
	n, ctx := Open(t, engine.Config{}), t.Context()
	n.Deploy("d", Chain(Task("a")))
	Must(n.Retract(ctx, "d"))
	Refused(t, Failure(n.Retract(ctx, "d")), api.NotPublished)
	Equal(t, n.Deploy("d", Chain(Task("b"))).Version, 2)
	Must(n.Revert(ctx, "d", 1))
	Equal(t, n.Flags("d"), "3L 2P 1")

	OK(t, n.DeleteDefinition(ctx, api.DeleteDefinition{DefinitionID: "d", Version: 3}))
	Equal(t, Must(n.Definitions(ctx, api.DefinitionQuery{})).Items[0].Version, 2)
	OK(t, n.DeleteDefinition(ctx, api.DeleteDefinition{DefinitionID: "d"}))
	Refused(t, Failure(n.Definition(ctx, "d", "")), api.NotFound)
	Equal(t, n.Save("d", Chain()).Version, 4)
}

func TestWhatChangesNothingOrIsRefusedWritesNothing(t *testing.T) {
	n, ctx := Open(t, engine.Config{}), t.Context()
	tag := n.Deploy("d", Chain(Task("a"))).ETag
	n.Deploy("d", Chain(Task("b")))
	before := n.Feed(api.EventQuery{})

	n.Deploy("d", Chain(Task("b")))
	Must(n.Publish(ctx, "d"))
	Must(n.ActivateDefinition(ctx, "d"))
	stale := DraftOf("d", Chain(Task("c")), false)
	stale.IfMatch = tag
	Refused(t, Failure(n.SaveDraft(ctx, stale)), api.Stale)
	refusal := RefusalOf(t, Failure(n.SaveDraft(ctx, DraftOf("d", Chain(Task("a"), Call("nobody")), true))),
		api.InvalidDefinition)
	Equal(t, refusal.Problems[0].Code, "unknown_reference")
	Equal(t, n.Feed(api.EventQuery{}), before)
}

func TestAMisspeltKeyIsReportedEvenIfTheModelStaysTheSame(t *testing.T) {
	n, draft := Open(t, engine.Config{}), DraftOf("d", Chain(Task("a")), true)
	Must(n.SaveDraft(t.Context(), draft))
	draft.Source = bytes.Replace(draft.Source, []byte(`"to":`), []byte(`"conditon":"false","to":`), 1)
	saved := Must(n.SaveDraft(t.Context(), draft))[0]
	if saved.Version != 1 || len(saved.Problems) != 1 || !strings.Contains(saved.Problems[0].Message, "conditon") {
		t.Errorf("got version %d with %v", saved.Version, saved.Problems)
	}
	Refused(t, Failure(n.Revert(t.Context(), "d", 0)), api.InvalidRequest)
}

func TestAFileLargerThanAnAppendComesBackWhole(t *testing.T) {
	n, m := Open(t, engine.Config{}), Chain()
	m.Description = strings.Repeat("审批\x01", 200_000)
	draft := DraftOf("d", m, true)
	Must(n.SaveDraft(t.Context(), draft))
	if !bytes.Equal(Must(n.Source(t.Context(), "d", "")).Source, draft.Source) {
		t.Error("the source differs")
	}
	Equal(t, n.Begin("d").Status, api.StatusCompleted)
}

func TestRacingPublishersLeaveOneLatestAndOnePublished(t *testing.T) {
	n := Open(t, engine.Config{})
	InParallel(t, 8, func(i int) error {
		return Failure(n.SaveDraft(t.Context(), DraftOf("d", Chain(Task(fmt.Sprint("n", i))), true)))
	})
	Equal(t, n.Flags("d"), "8LP 7 6 5 4 3 2 1")
}

func TestDeletingAVersionDeletesExactlyItsInstancesAndTheirChildren(t *testing.T) {
	n, ctx := Open(t, engine.Config{}), t.Context()
	n.Deploy("child", Activity(Task("a")))
	n.Deploy("d", Chain(Task("a")))
	stays := n.Begin("d")
	n.Deploy("d", Chain(Call("child")))
	goes := n.Settled(n.Begin("d").ID)
	Equal(t, len(n.List(api.InstanceQuery{RootID: goes.ID})), 2)

	OK(t, n.DeleteDefinition(ctx, api.DeleteDefinition{DefinitionID: "d", Version: 2}))
	OK(t, n.Settle(ctx))
	Equal(t, Pluck(n.List(api.InstanceQuery{}), IDOf), []string{stays.ID})
	Equal(t, len(Must(n.As("", "ana").Inbox(ctx, api.InboxQuery{})).Items), 1)
	if len(Must(n.InstanceHistory(ctx, goes.ID, api.Paging{})).Items) == 0 {
		t.Error("its history is gone")
	}
}

func TestAValidatorOfYourOwnStopsPublishing(t *testing.T) {
	n := Open(t, engine.Config{Validators: []model.Validator{func(m *model.Model) []model.Problem {
		return []model.Problem{{Severity: model.SeverityError, Code: "house_rule", Message: "no", Node: m.Nodes[0].ID}}
	}}})
	n.Save("d", Chain())
	problem := RefusalOf(t, Failure(n.Publish(t.Context(), "d")), api.InvalidDefinition).Problems[0]
	Equal(t, problem,
		model.Problem{Severity: model.SeverityError, Code: "house_rule", Message: "no", Node: "start", Line: 1})
}

func TestTenantsShareNothing(t *testing.T) {
	n, ctx := Open(t, engine.Config{}), t.Context()
	other := n.In("default2")
	version := n.Deploy("d", Chain(Task("mine")))
	other.Deploy("d", Chain(Task("theirs")))
	mine := n.Begin("d")

	Refused(t, Failure(other.Instance(ctx, mine.ID)), api.NotFound)
	Refused(t, Failure(other.Version(ctx, version.VersionID)), api.NotFound)
	Refused(t, Failure(other.Finish(ctx, mine.WorkItems[0].ID, api.Finish{})), api.NotFound)
	Refused(t, Failure(other.Instance(ctx, "../../default/instance/"+mine.ID)), api.NotFound)
	Refused(t, Failure(n.Admin("default/instance").Instances(ctx, api.InstanceQuery{})), api.InvalidRequest)
	Equal(t, other.List(api.InstanceQuery{}), nil)
	Equal(t, other.Feed(api.EventQuery{Type: "InstanceStarted"}), nil)
}

func TestALongModelIsNoEndlessLoop(t *testing.T) {
	n, gateways := Open(t, engine.Config{}), make([]model.Node, 1200)
	for i := range gateways {
		gateways[i] = model.Node{ID: fmt.Sprint("g", i), Type: model.Gateway}
	}
	n.Deploy("d", Chain(gateways...))
	Equal(t, n.Begin("d").Status, api.StatusCompleted)
}
