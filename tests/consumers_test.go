package tests

import (
	"fmt"
	"strings"
	"testing"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/engine"
	"github.com/flowledger/flowledger/model"
)

func lateCall(callee string) model.Node {
	node := call(callee)
	node.Version.Published = true
	return node
}

func verdictsOf(problems []model.Problem) (verdicts []string) {
	for _, problem := range problems {
		verdicts = append(verdicts, string(problem.Severity)+" "+problem.Code)
	}
	return verdicts
}

func (n node) verdictsOn(id string) []string {
	return verdictsOf(must(n.Definition(n.t.Context(), id, api.Latest)).Problems)
}

func TestAllConsumersAreThoseWhoseLatestOrPublishedVersionCalls(t *testing.T) {
	n, ctx := open(t, engine.Config{}), t.Context()
	n.deploy("pay", activity(task("a")))
	n.save("draft", chain(lateCall("pay")))
	n.deploy("late", chain(lateCall("pay")))
	n.save("late", chain(task("a")))
	n.deploy("past", chain(lateCall("pay")))
	n.deploy("past", chain(task("a")))
	n.deploy("pinned", chain(call("pay")))
	pinned := api.Consumer{DefinitionID: "pinned", Version: 1}
	equal(t, must(n.Consumers(ctx, "pay", api.Paging{})).Items, []api.Consumer{pinned})
	equal(t, must(n.AllConsumers(ctx, "pay", api.Paging{})).Items, []api.Consumer{
		{DefinitionID: "draft", Version: 1, LateBound: true}, {DefinitionID: "late", Version: 1, LateBound: true}, pinned,
	})
	must(n.Retract(ctx, "late"))
	equal(t, len(must(n.AllConsumers(ctx, "pay", api.Paging{})).Items), 2)
}

func TestACallerShowsThatItsCalleeHasGone(t *testing.T) {
	n, ctx := open(t, engine.Config{}), t.Context()
	warning, fault := []string{"warning unknown_reference"}, []string{"error unknown_reference"}
	equal(t, n.deploy("late", chain(lateCall("pay"))).Problems, nil)
	n.save("draft", chain(lateCall("pay")))
	n.deploy("pay", activity(task("a")))
	n.deploy("pinned", chain(call("pay")))
	shows := func(late, pinned []string) {
		t.Helper()
		equal(t, [][]string{n.verdictsOn("late"), n.verdictsOn("draft"), n.verdictsOn("pinned")},
			[][]string{late, late, pinned})
	}
	shows(nil, nil)
	must(n.Retract(ctx, "pay"))
	shows(warning, warning)
	must(n.Publish(ctx, "pay"))
	shows(nil, nil)
	ok(t, n.DeleteDefinition(ctx, api.DeleteDefinition{DefinitionID: "pay", Force: true}))
	shows(warning, fault)
	must(n.Publish(ctx, "draft"))
	n.deploy("pay", activity(task("a"))) // Its cascade moves the pin.
	shows(nil, nil)
}

func TestADefinitionShowsThatItsPackageHasGone(t *testing.T) {
	n, ctx := open(t, engine.Config{}), t.Context()
	member := chain(task("a"))
	member.Package = "no/id"
	n.save("member", member)
	member.Package = "p"
	n.deploy("member", member)
	equal(t, n.verdictsOn("member"), nil)
	must(n.PutPackage(ctx, api.Package{ID: "p"}))
	equal(t, must(n.PackageConsumers(ctx, "p", api.Paging{})).Items, []api.Consumer{{DefinitionID: "member", Version: 1}})
	ok(t, n.DeletePackage(ctx, "p"))
	equal(t, n.verdictsOn("member"), []string{"warning unknown_reference"})
	must(n.PutPackage(ctx, api.Package{ID: "p"}))
	equal(t, n.verdictsOn("member"), nil)
}

func TestAPackageWarnsOfAStartOutsideItAndOfAnEmptyParticipant(t *testing.T) {
	n, ctx := open(t, engine.Config{}), t.Context()
	member := chain(task("a"))
	n.deploy("outside", member)
	member.Package = "p"
	n.deploy("member", member)
	for start, want := range map[string][]string{
		"": nil, "member": nil, "membre": {"warning unknown_reference"}, "outside": {"warning unknown_reference"},
	} {
		equal(t, verdictsOf(must(n.PutPackage(ctx, api.Package{ID: "p", Start: start})).Problems), want)
		equal(t, verdictsOf(must(n.Package(ctx, "p")).Problems), want)
	}
	saved := must(n.PutPackage(ctx, api.Package{ID: "p", Participants: map[string]model.Rules{"desk": {{}}}}))
	equal(t, verdictsOf(saved.Problems), []string{"warning no_candidate"})
	equal(t, must(n.Packages(ctx, api.Paging{})).Items[0].ETag, saved.ETag)

	// A program that saves what it once read has asked for no check.
	must(n.PutPackage(ctx, api.Package{ID: "p"}))
	must(n.PutPackage(ctx, saved))
}

func TestAnItemSaysWhenItIsAbridged(t *testing.T) {
	n, ctx := open(t, engine.Config{}), t.Context()
	var people []string
	for i := range 20 {
		people = append(people, fmt.Sprint("p", i))
	}
	sign := task("sign", people...)
	sign.Mode, sign.Form = model.All, &model.Form{Fields: []model.Field{{Name: "x", Label: strings.Repeat("x", 200<<10)}}}
	n.deploy("d", chain(sign))
	started := n.begin("d")
	for _, items := range [][]api.WorkItem{
		started.WorkItems, must(n.WorkItems(ctx, api.WorkItemQuery{})).Items,
		must(n.Trail(ctx, started.ID, api.Paging{})).Items[1].WorkItems,
	} {
		equal(t, []bool{items[0].Abridged, items[19].Abridged}, []bool{false, true})
		for _, item := range items {
			equal(t, item.Abridged, item.Form == nil)
		}
	}
	whole := must(n.WorkItem(ctx, started.WorkItems[19].ID))
	equal(t, whole.Abridged || whole.Form == nil, false)
}
