package tests

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/flowledger/flowledger/internal/engine"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

func TestADraftKeepsItsNumberUntilItIsPublished(t *testing.T) {
	n, ctx := open(t, engine.Config{}), t.Context()
	first, second := n.save("d", chain(task("a"))), n.save("d", chain(task("b")))
	equal(t, second.VersionID, first.VersionID)
	refused(t, failure(n.StartInstance(ctx, api.StartInstance{DefinitionID: "d"})), api.NotPublished)

	must(n.Publish(ctx, "d"))
	n.save("d", chain(task("c")))
	equal(t, n.flags("d"), "2L 1P")
	for selector, want := range map[api.Selector]int{api.Latest: 2, api.Published: 1, api.LatestOrPublished: 1, api.Draft: 2, "1": 1} {
		equal(t, must(n.Definition(ctx, "d", selector)).Version, want)
	}
	equal(t, n.begin("d").Active, []string{"b"})
	equal(t, must(n.Diff(ctx, "d", "", "")).Changes[0],
		api.Change{Kind: "added", Part: "node", ID: "c", Now: `{"candidate":{"userIds":["ana"]},"id":"c","type":"task"}`})
}

func TestAPublishedVersionNeverChangesAndItsNumberIsNeverReused(t *testing.T) {
	n, ctx := open(t, engine.Config{}), t.Context()
	n.deploy("d", chain(task("a")))
	must(n.Retract(ctx, "d"))
	refused(t, failure(n.Retract(ctx, "d")), api.NotPublished)
	equal(t, n.deploy("d", chain(task("b"))).Version, 2)
	must(n.Revert(ctx, "d", 1))
	equal(t, n.flags("d"), "3L 2P 1")

	ok(t, n.DeleteDefinition(ctx, api.DeleteDefinition{DefinitionID: "d", Version: 3}))
	equal(t, must(n.Definitions(ctx, api.DefinitionQuery{})).Items[0].Version, 2)
	ok(t, n.DeleteDefinition(ctx, api.DeleteDefinition{DefinitionID: "d"}))
	refused(t, failure(n.Definition(ctx, "d", "")), api.NotFound)
	equal(t, n.save("d", chain()).Version, 4)
}

func TestWhatChangesNothingOrIsRefusedWritesNothing(t *testing.T) {
	n, ctx := open(t, engine.Config{}), t.Context()
	tag := n.deploy("d", chain(task("a"))).ETag
	n.deploy("d", chain(task("b")))
	before := n.feed(api.EventQuery{})

	n.deploy("d", chain(task("b")))
	must(n.Publish(ctx, "d"))
	must(n.ActivateDefinition(ctx, "d"))
	stale := draftOf("d", chain(task("c")), false)
	stale.IfMatch = tag
	refused(t, failure(n.SaveDraft(ctx, stale)), api.Stale)
	refusal := refusalOf(t, failure(n.SaveDraft(ctx, draftOf("d", chain(task("a"), call("nobody")), true))),
		api.InvalidDefinition)
	equal(t, refusal.Problems[0].Code, "unknown_reference")
	equal(t, n.feed(api.EventQuery{}), before)
}

func TestAMisspeltKeyIsReportedEvenIfTheModelStaysTheSame(t *testing.T) {
	n, draft := open(t, engine.Config{}), draftOf("d", chain(task("a")), true)
	must(n.SaveDraft(t.Context(), draft))
	draft.Source = bytes.Replace(draft.Source, []byte(`"to":`), []byte(`"conditon":"false","to":`), 1)
	saved := must(n.SaveDraft(t.Context(), draft))[0]
	if saved.Version != 1 || len(saved.Problems) != 1 || !strings.Contains(saved.Problems[0].Message, "conditon") {
		t.Errorf("got version %d with %v", saved.Version, saved.Problems)
	}
	refused(t, failure(n.Revert(t.Context(), "d", 0)), api.InvalidRequest)
}

func TestAFileLargerThanAnAppendComesBackWhole(t *testing.T) {
	n, m := open(t, engine.Config{}), chain()
	m.Description = strings.Repeat("审批\x01", 200_000)
	draft := draftOf("d", m, true)
	must(n.SaveDraft(t.Context(), draft))
	if !bytes.Equal(must(n.Source(t.Context(), "d", "")).Source, draft.Source) {
		t.Error("the source differs")
	}
	equal(t, n.begin("d").Status, api.StatusCompleted)
}

func TestRacingPublishersLeaveOneLatestAndOnePublished(t *testing.T) {
	n := open(t, engine.Config{})
	inParallel(t, 8, func(i int) error {
		return failure(n.SaveDraft(t.Context(), draftOf("d", chain(task(fmt.Sprint("n", i))), true)))
	})
	equal(t, n.flags("d"), "8LP 7 6 5 4 3 2 1")
}

func TestDeletingAVersionDeletesExactlyItsInstancesAndTheirChildren(t *testing.T) {
	n, ctx := open(t, engine.Config{}), t.Context()
	n.deploy("child", activity(task("a")))
	n.deploy("d", chain(task("a")))
	stays := n.begin("d")
	n.deploy("d", chain(call("child")))
	goes := n.settled(n.begin("d").ID)
	equal(t, len(n.list(api.InstanceQuery{RootID: goes.ID})), 2)

	ok(t, n.DeleteDefinition(ctx, api.DeleteDefinition{DefinitionID: "d", Version: 2}))
	ok(t, n.Settle(ctx))
	equal(t, pluck(n.list(api.InstanceQuery{}), idOf), []string{stays.ID})
	equal(t, len(must(n.As("", "ana").Inbox(ctx, api.InboxQuery{})).Items), 1)
	if len(must(n.InstanceHistory(ctx, goes.ID, api.Paging{})).Items) == 0 {
		t.Error("its history is gone")
	}
}

func TestAValidatorOfYourOwnStopsPublishing(t *testing.T) {
	n := open(t, engine.Config{Validators: []model.Validator{func(m *model.Model) []model.Problem {
		return []model.Problem{{Severity: model.SeverityError, Code: "house_rule", Message: "no", Node: m.Nodes[0].ID}}
	}}})
	n.save("d", chain())
	problem := refusalOf(t, failure(n.Publish(t.Context(), "d")), api.InvalidDefinition).Problems[0]
	equal(t, problem,
		model.Problem{Severity: model.SeverityError, Code: "house_rule", Message: "no", Node: "start", Line: 1})
}

func TestTenantsShareNothing(t *testing.T) {
	n, ctx := open(t, engine.Config{}), t.Context()
	other := node{n.Engine, n.Admin("default2"), t}
	version := n.deploy("d", chain(task("mine")))
	other.deploy("d", chain(task("theirs")))
	mine := n.begin("d")

	refused(t, failure(other.Instance(ctx, mine.ID)), api.NotFound)
	refused(t, failure(other.Version(ctx, version.VersionID)), api.NotFound)
	refused(t, failure(other.Finish(ctx, mine.WorkItems[0].ID, api.Finish{})), api.NotFound)
	refused(t, failure(other.Instance(ctx, "../../default/instance/"+mine.ID)), api.NotFound)
	refused(t, failure(n.Admin("default/instance").Instances(ctx, api.InstanceQuery{})), api.InvalidRequest)
	equal(t, other.list(api.InstanceQuery{}), nil)
	equal(t, other.feed(api.EventQuery{Type: "InstanceStarted"}), nil)
}

func TestALongModelIsNoEndlessLoop(t *testing.T) {
	n, gateways := open(t, engine.Config{}), make([]model.Node, 1200)
	for i := range gateways {
		gateways[i] = model.Node{ID: fmt.Sprint("g", i), Type: model.Gateway}
	}
	n.deploy("d", chain(gateways...))
	equal(t, n.begin("d").Status, api.StatusCompleted)
}
