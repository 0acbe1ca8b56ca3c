package tests_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/engine"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/model"
)

func childOf(n Node, parent string) api.Instance {
	OK(n.T, n.Settle(n.T.Context()))
	return n.Settled(n.List(api.InstanceQuery{ParentID: parent})[0].ID)
}

func deployDiamond(n Node) {
	n.Deploy("leaf", Activity(Task("a")))
	n.Deploy("left", Activity(Call("leaf")))
	n.Deploy("right", Activity(Call("leaf")))
	n.Deploy("top", Chain(Call("left"), Call("right"), Call("leaf")))
	n.Save("draft", Chain(Call("right")))
}

func checkDiamondIsRepinnedOnce(n Node) {
	n.T.Helper()
	Equal(n.T, Pluck([]string{"left", "right", "top", "draft"}, n.Flags), []string{"2LP 1", "2LP 1", "2LP 1", "1L"})
	for _, id := range []string{"top", "draft"} {
		for node := range Must(n.Definition(n.T.Context(), id, "")).Model.AllNodes() {
			if node.Type == model.Call {
				Equal(n.T, node.Version.Number, 2)
			}
		}
	}
}

func TestACascadeReportsEachConsumerOnceAndInOrder(t *testing.T) {
	n := Open(t, engine.Config{})
	deployDiamond(n)
	affected := n.Deploy("leaf", Activity(Task("b"))).Affected
	Equal(t, Pluck(affected, func(a api.Affected) string { return fmt.Sprint(a.DefinitionID, a.Version, a.IsPublished) }),
		[]string{"left2 true", "right2 true", "draft1 false", "top2 true"})
	OK(t, n.Settle(t.Context()))
	checkDiamondIsRepinnedOnce(n)
}

func TestACascadeChangesOnlyThePinInAConsumersFile(t *testing.T) {
	const source = `# Ours.
owner: hr
nodes:
  - {id: start, type: start}
  - {id: first, type: call, definitionId: leaf, version: %d}  # checked by Finance
  - {id: second, type: call, definitionId: leaf}
lines: [{from: start, to: first}, {from: first, to: second}]
`
	n, ctx := Open(t, engine.Config{}), t.Context()
	n.Deploy("leaf", Activity(Task("a")))
	for id, publish := range map[string]bool{"draft": false, "published": true} {
		file := api.File{Source: fmt.Appendf(nil, source, 1)}
		Must(n.SaveDraft(ctx, api.SaveDraft{DefinitionID: id, File: file, Publish: publish}))
	}
	n.Deploy("leaf", Activity(Task("b")))
	for _, id := range []string{"draft", "published"} {
		Equal(t, Must(n.Source(ctx, id, "")), api.File{Source: fmt.Appendf(nil, source, 2), Format: "yaml"})
		Equal(t, Must(n.Definition(ctx, id, "")).Model.Nodes[2].Version.Number, 2)
	}
}

func TestAConsumerThatNoLongerValidatesIsLeftAlone(t *testing.T) {
	n := Open(t, engine.Config{})
	n.Deploy("leaf", Activity(Task("a")))
	n.Deploy("user", Chain(Call("leaf")))
	demanding := Activity(Task("a"))
	demanding.Inputs = []model.Field{{Name: "sum", Required: true}}
	Equal(t, n.Deploy("leaf", demanding).Affected[0].Problems[0].Code, "missing_input")
	Equal(t, n.Flags("user"), "1LP")
}

func TestABulkPublishTakesCallersAndCalleesInAnyOrder(t *testing.T) {
	n := Open(t, engine.Config{})
	n.Save("top", Chain(Call("leaf")))
	n.Save("leaf", Activity(Task("a")))
	results := Must(
		n.BulkDefinitions(t.Context(), api.BulkPublish, api.BulkDefinitions{DefinitionIDs: []string{"top", "leaf"}}),
	)
	Equal(t, results, []api.BulkResult{{ID: "top", OK: true}, {ID: "leaf", OK: true}})
}

func TestACycleIsRefusedWithItsPath(t *testing.T) {
	n := Open(t, engine.Config{})
	deployDiamond(n)
	refusal := RefusalOf(t, Failure(n.SaveDraft(t.Context(), DraftOf("leaf", Activity(Call("left")), true))),
		api.InvalidDefinition)
	if !strings.Contains(refusal.Detail, "leaf → left → leaf") {
		t.Error(refusal.Detail)
	}
}

func TestWhatIsInUseIsDeletedOnlyByForce(t *testing.T) {
	n, ctx := Open(t, engine.Config{}), t.Context()
	n.Deploy("leaf", Activity(Task("a")))
	n.Deploy("user", Chain(Call("leaf")))
	Refused(t, n.DeleteDefinition(ctx, api.DeleteDefinition{DefinitionID: "leaf"}), api.InUse)
	OK(t, n.DeleteDefinition(ctx, api.DeleteDefinition{DefinitionID: "leaf", Force: true}))
	Equal(t, n.Settled(n.Begin("user").ID).Incidents,
		[]api.Incident{{Node: "call-leaf", Message: `the call cannot start: version 1 of "leaf" is gone`}})
}

func TestAnErrorTravelsUpAndCancellationDown(t *testing.T) {
	n, thrower := Open(t, engine.Config{}), Activity(Task("a"))
	thrower.Nodes[2].Error = "NO"
	n.Deploy("leaf", thrower)
	n.Deploy("middle", Activity(Call("leaf")))
	top := Chain(Call("middle"))
	top.Nodes = append(top.Nodes, model.Node{ID: "caught", Type: model.Error, AttachedTo: "call-middle"}, Task("mend"))
	top.Lines = append(top.Lines, model.Line{From: "caught", To: "mend"})
	n.Deploy("top", top)

	root := n.Begin("top")
	middle := childOf(n, root.ID)
	leaf := childOf(n, middle.ID)
	Must(n.Finish(t.Context(), leaf.WorkItems[0].ID, api.Finish{}))
	Equal(t, n.Settled(root.ID).Active, []string{"mend"})
	Equal(t, []api.Status{n.Settled(middle.ID).Status, n.Settled(leaf.ID).Status},
		[]api.Status{api.StatusCancelled, api.StatusCancelled})
}

func TestACallerSeesItsChildsDeclaredOutputsAsOneObject(t *testing.T) {
	n, child, caller := Open(t, engine.Config{}), Activity(), Call("child")
	child.Variables, child.Outputs = model.Variables{"shown": 1, "private": 2}, []model.Field{{Name: "shown"}}
	caller.Outputs = map[string]model.Expression{"got": "childOutputs"}
	n.Deploy("child", child)
	n.Deploy("d", Chain(caller))
	Equal(t, n.Settled(n.Begin("d").ID).Variables, model.Variables{"got": map[string]any{"shown": 1}})
}

func TestACommandAnswersFromBeyondSendsAndCallsThatDoNotWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n, detached := Open(t, engine.Config{}), Call("child")
		detached.Wait = new(false)
		n.Deploy("child", Activity(Task("a")))
		n.Deploy("d", Chain(detached, Task("a"), model.Node{ID: "tell", Type: model.Send, Message: "m"}))
		run := n.Begin("d")
		Equal(t, run.Active, []string{"a"})
		Equal(t, Must(n.Finish(t.Context(), run.WorkItems[0].ID, api.Finish{})).Status, api.StatusCompleted)
	})
}

func TestCallsNestOnlySoDeep(t *testing.T) {
	n, again := Open(t, engine.Config{}), Call("self")
	again.Version.Published = true
	n.Deploy("self", Chain(again))
	root := n.Settled(n.Begin("self").ID)
	Equal(t, len(n.List(api.InstanceQuery{RootID: root.ID})), 1+model.MaxDepth)
	Equal(t, len(n.List(api.InstanceQuery{Status: api.StatusFaulted})), 1)
}

func TestAPackageRunSharesItsDataAndKeepsItsParticipants(t *testing.T) {
	n, ctx := Open(t, engine.Config{}), t.Context()
	hr := api.Package{
		ID: "hr", Start: "hire", Data: model.Variables{"budget": 10},
		Participants: map[string]model.Rules{"clerk": {{UserIDs: []string{"bo"}}}},
	}
	Must(n.PutPackage(ctx, hr))
	desk, hire := Activity(
		model.Node{ID: "order", Type: model.Task, Candidate: model.Rules{{Participant: "clerk"}}},
	), Chain(Task("first"), Call("desk"), Task("welcome"))
	desk.Package, hire.Package = "hr", "hr"
	n.Deploy("desk", desk)
	n.Deploy("hire", hire)
	Refused(t, Failure(n.StartInstance(ctx, api.StartInstance{DefinitionID: "desk"})), api.NotStartable)

	root := n.Begin("hire")
	OK(t, n.DeletePackage(ctx, "hr"))
	Must(n.Finish(ctx, root.WorkItems[0].ID, api.Finish{}))
	Must(n.As("", "bo").Finish(ctx, childOf(n, root.ID).WorkItems[0].ID,
		api.Finish{Variables: model.Variables{"budget": 7, "local": 1}}))
	Equal(t, n.Settled(root.ID).Variables, model.Variables{"budget": 7})
}

func TestAMigrationMovesTheInboxAndADryRunNothing(t *testing.T) {
	n, ctx := Open(t, engine.Config{}), t.Context()
	n.Deploy("d", Chain(Task("a")))
	run := n.Begin("d")
	n.Deploy("d", Chain(Task("renamed"), Task("extra")))
	migration := api.Migration{Version: 2, Nodes: map[string]string{"a": "renamed"}, DryRun: true}
	Equal(t, Must(n.MigrateInstance(ctx, run.ID, migration)).Active, []string{"renamed"})
	Equal(t, n.Settled(run.ID), run)

	migration.DryRun = false
	moved := Must(n.MigrateInstance(ctx, run.ID, migration))
	OK(t, n.DeleteDefinition(ctx, api.DeleteDefinition{DefinitionID: "d", Version: 1}))
	OK(t, n.Settle(ctx))
	moved.WorkItems[0].InstanceStatus = api.StatusRunning // Only a list says that of an item.
	Equal(t, Must(n.As("", "ana").Inbox(ctx, api.InboxQuery{})).Items, moved.WorkItems)
	Equal(t, moved.WorkItems[0].ID, run.WorkItems[0].ID)
}
