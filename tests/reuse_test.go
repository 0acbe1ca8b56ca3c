package tests

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/flowledger/flowledger/internal/engine"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

func (n node) childOf(parent string) api.Instance {
	ok(n.t, n.Settle(n.t.Context()))
	return n.settled(n.list(api.InstanceQuery{ParentID: parent})[0].ID)
}

func (n node) deployDiamond() {
	n.deploy("leaf", activity(task("a")))
	n.deploy("left", activity(call("leaf")))
	n.deploy("right", activity(call("leaf")))
	n.deploy("top", chain(call("left"), call("right"), call("leaf")))
	n.save("draft", chain(call("right")))
}

func (n node) checkDiamondIsRepinnedOnce() {
	n.t.Helper()
	equal(n.t, pluck([]string{"left", "right", "top", "draft"}, n.flags), []string{"2LP 1", "2LP 1", "2LP 1", "1L"})
	for _, id := range []string{"top", "draft"} {
		for node := range must(n.Definition(n.t.Context(), id, "")).Model.AllNodes() {
			if node.Type == model.Call {
				equal(n.t, node.Version.Number, 2)
			}
		}
	}
}

func TestACascadeReportsEachConsumerOnceAndInOrder(t *testing.T) {
	n := open(t, engine.Config{})
	n.deployDiamond()
	affected := n.deploy("leaf", activity(task("b"))).Affected
	equal(t, pluck(affected, func(a api.Affected) string { return fmt.Sprint(a.DefinitionID, a.Version, a.IsPublished) }),
		[]string{"left2 true", "right2 true", "draft1 false", "top2 true"})
	ok(t, n.Settle(t.Context()))
	n.checkDiamondIsRepinnedOnce()
}

func TestAConsumerThatNoLongerValidatesIsLeftAlone(t *testing.T) {
	n := open(t, engine.Config{})
	n.deploy("leaf", activity(task("a")))
	n.deploy("user", chain(call("leaf")))
	demanding := activity(task("a"))
	demanding.Inputs = []model.Field{{Name: "sum", Required: true}}
	equal(t, n.deploy("leaf", demanding).Affected[0].Problems[0].Code, "missing_input")
	equal(t, n.flags("user"), "1LP")
}

func TestABulkPublishTakesCallersAndCalleesInAnyOrder(t *testing.T) {
	n := open(t, engine.Config{})
	n.save("top", chain(call("leaf")))
	n.save("leaf", activity(task("a")))
	results := must(
		n.BulkDefinitions(t.Context(), api.BulkPublish, api.BulkDefinitions{DefinitionIDs: []string{"top", "leaf"}}),
	)
	equal(t, results, []api.BulkResult{{ID: "top", OK: true}, {ID: "leaf", OK: true}})
}

func TestACycleIsRefusedWithItsPath(t *testing.T) {
	n := open(t, engine.Config{})
	n.deployDiamond()
	refusal := refusalOf(t, failure(n.SaveDraft(t.Context(), draftOf("leaf", activity(call("left")), true))),
		api.InvalidDefinition)
	if !strings.Contains(refusal.Detail, "leaf → left → leaf") {
		t.Error(refusal.Detail)
	}
}

func TestWhatIsInUseIsDeletedOnlyByForce(t *testing.T) {
	n, ctx := open(t, engine.Config{}), t.Context()
	n.deploy("leaf", activity(task("a")))
	n.deploy("user", chain(call("leaf")))
	refused(t, n.DeleteDefinition(ctx, api.DeleteDefinition{DefinitionID: "leaf"}), api.InUse)
	ok(t, n.DeleteDefinition(ctx, api.DeleteDefinition{DefinitionID: "leaf", Force: true}))
	equal(t, n.settled(n.begin("user").ID).Incidents,
		[]api.Incident{{Node: "call-leaf", Message: `the call cannot start: version 1 of "leaf" is gone`}})
}

func TestAnErrorTravelsUpAndCancellationDown(t *testing.T) {
	n, thrower := open(t, engine.Config{}), activity(task("a"))
	thrower.Nodes[2].Error = "NO"
	n.deploy("leaf", thrower)
	n.deploy("middle", activity(call("leaf")))
	top := chain(call("middle"))
	top.Nodes = append(top.Nodes, model.Node{ID: "caught", Type: model.Error, AttachedTo: "call-middle"}, task("mend"))
	top.Lines = append(top.Lines, model.Line{From: "caught", To: "mend"})
	n.deploy("top", top)

	root := n.begin("top")
	middle := n.childOf(root.ID)
	leaf := n.childOf(middle.ID)
	must(n.Finish(t.Context(), leaf.WorkItems[0].ID, api.Finish{}))
	equal(t, n.settled(root.ID).Active, []string{"mend"})
	equal(t, []api.Status{n.settled(middle.ID).Status, n.settled(leaf.ID).Status},
		[]api.Status{api.StatusCancelled, api.StatusCancelled})
}

func TestACallerSeesItsChildsDeclaredOutputsAsOneObject(t *testing.T) {
	n, child, caller := open(t, engine.Config{}), activity(), call("child")
	child.Variables, child.Outputs = model.Variables{"shown": 1, "private": 2}, []model.Field{{Name: "shown"}}
	caller.Outputs = map[string]model.Expression{"got": "childOutputs"}
	n.deploy("child", child)
	n.deploy("d", chain(caller))
	equal(t, n.settled(n.begin("d").ID).Variables, model.Variables{"got": map[string]any{"shown": 1}})
}

func TestACommandAnswersFromBeyondSendsAndCallsThatDoNotWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n, detached := open(t, engine.Config{}), call("child")
		detached.Wait = new(false)
		n.deploy("child", activity(task("a")))
		n.deploy("d", chain(detached, task("a"), model.Node{ID: "tell", Type: model.Send, Message: "m"}))
		run := n.begin("d")
		equal(t, run.Active, []string{"a"})
		equal(t, must(n.Finish(t.Context(), run.WorkItems[0].ID, api.Finish{})).Status, api.StatusCompleted)
	})
}

func TestCallsNestOnlySoDeep(t *testing.T) {
	n, again := open(t, engine.Config{}), call("self")
	again.Version.Published = true
	n.deploy("self", chain(again))
	root := n.settled(n.begin("self").ID)
	equal(t, len(n.list(api.InstanceQuery{RootID: root.ID})), 1+model.MaxDepth)
	equal(t, len(n.list(api.InstanceQuery{Status: api.StatusFaulted})), 1)
}

func TestAPackageRunSharesItsDataAndKeepsItsParticipants(t *testing.T) {
	n, ctx := open(t, engine.Config{}), t.Context()
	hr := api.Package{
		ID: "hr", Start: "hire", Data: model.Variables{"budget": 10},
		Participants: map[string]model.Rules{"clerk": {{UserIDs: []string{"bo"}}}},
	}
	must(n.PutPackage(ctx, hr))
	desk, hire := activity(
		model.Node{ID: "order", Type: model.Task, Candidate: model.Rules{{Participant: "clerk"}}},
	), chain(task("first"), call("desk"), task("welcome"))
	desk.Package, hire.Package = "hr", "hr"
	n.deploy("desk", desk)
	n.deploy("hire", hire)
	refused(t, failure(n.StartInstance(ctx, api.StartInstance{DefinitionID: "desk"})), api.NotStartable)

	root := n.begin("hire")
	ok(t, n.DeletePackage(ctx, "hr"))
	must(n.Finish(ctx, root.WorkItems[0].ID, api.Finish{}))
	must(n.As("", "bo").Finish(ctx, n.childOf(root.ID).WorkItems[0].ID,
		api.Finish{Variables: model.Variables{"budget": 7, "local": 1}}))
	equal(t, n.settled(root.ID).Variables, model.Variables{"budget": 7})
}

func TestAMigrationMovesTheInboxAndADryRunNothing(t *testing.T) {
	n, ctx := open(t, engine.Config{}), t.Context()
	n.deploy("d", chain(task("a")))
	run := n.begin("d")
	n.deploy("d", chain(task("renamed"), task("extra")))
	migration := api.Migration{Version: 2, Nodes: map[string]string{"a": "renamed"}, DryRun: true}
	equal(t, must(n.MigrateInstance(ctx, run.ID, migration)).Active, []string{"renamed"})
	equal(t, n.settled(run.ID), run)

	migration.DryRun = false
	moved := must(n.MigrateInstance(ctx, run.ID, migration))
	ok(t, n.DeleteDefinition(ctx, api.DeleteDefinition{DefinitionID: "d", Version: 1}))
	ok(t, n.Settle(ctx))
	equal(t, must(n.As("", "ana").Inbox(ctx, api.InboxQuery{})).Items, moved.WorkItems)
	equal(t, moved.WorkItems[0].ID, run.WorkItems[0].ID)
}
