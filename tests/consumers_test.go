package tests_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/engine"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/model"
)

func lateCall(callee string) model.Node {
	node := Call(callee)
	node.Version.Published = true
	return node
}

func verdictsOf(problems []model.Problem) (verdicts []string) {
	for _, problem := range problems {
		verdicts = append(verdicts, string(problem.Severity)+" "+problem.Code)
	}
	return verdicts
}

func verdictsOn(n Node, id string) []string {
	return verdictsOf(Must(n.Definition(n.T.Context(), id, api.Latest)).Problems)
}

func TestAllConsumersAreThoseWhoseLatestOrPublishedVersionCalls(t *testing.T) {
	n, ctx := Open(t, engine.Config{}), t.Context()
	n.Deploy("pay", Activity(Task("a")))
	n.Save("draft", Chain(lateCall("pay")))
	n.Deploy("late", Chain(lateCall("pay")))
	n.Save("late", Chain(Task("a")))
	n.Deploy("past", Chain(lateCall("pay")))
	n.Deploy("past", Chain(Task("a")))
	n.Deploy("pinned", Chain(Call("pay")))
	pinned := api.Consumer{DefinitionID: "pinned", Version: 1}
	Equal(t, Must(n.Consumers(ctx, "pay", api.Paging{})).Items, []api.Consumer{pinned})
	Equal(t, Must(n.AllConsumers(ctx, "pay", api.Paging{})).Items, []api.Consumer{
		{DefinitionID: "draft", Version: 1, LateBound: true}, {DefinitionID: "late", Version: 1, LateBound: true}, pinned,
	})
	Must(n.Retract(ctx, "late"))
	Equal(t, len(Must(n.AllConsumers(ctx, "pay", api.Paging{})).Items), 2)
}

func TestACallerShowsThatItsCalleeHasGone(t *testing.T) {
	n, ctx := Open(t, engine.Config{}), t.Context()
	warning, fault := []string{"warning unknown_reference"}, []string{"error unknown_reference"}
	Equal(t, n.Deploy("late", Chain(lateCall("pay"))).Problems, nil)
	n.Save("draft", Chain(lateCall("pay")))
	n.Deploy("pay", Activity(Task("a")))
	n.Deploy("pinned", Chain(Call("pay")))
	shows := func(late, pinned []string) {
		t.Helper()
		Equal(t, [][]string{verdictsOn(n, "late"), verdictsOn(n, "draft"), verdictsOn(n, "pinned")},
			[][]string{late, late, pinned})
	}
	shows(nil, nil)
	Must(n.Retract(ctx, "pay"))
	shows(warning, warning)
	Must(n.Publish(ctx, "pay"))
	shows(nil, nil)
	OK(t, n.DeleteDefinition(ctx, api.DeleteDefinition{DefinitionID: "pay", Force: true}))
	shows(warning, fault)
	Must(n.Publish(ctx, "draft"))
	n.Deploy("pay", Activity(Task("a"))) // Its cascade moves the pin.
	shows(nil, nil)
}

func TestADefinitionShowsThatItsPackageHasGone(t *testing.T) {
	n, ctx := Open(t, engine.Config{}), t.Context()
	member := Chain(Task("a"))
	member.Package = "no/id"
	n.Save("member", member)
	member.Package = "p"
	n.Deploy("member", member)
	Equal(t, verdictsOn(n, "member"), nil)
	Must(n.PutPackage(ctx, api.Package{ID: "p"}))
	Equal(t, Must(n.PackageConsumers(ctx, "p", api.Paging{})).Items, []api.Consumer{{DefinitionID: "member", Version: 1}})
	OK(t, n.DeletePackage(ctx, "p"))
	Equal(t, verdictsOn(n, "member"), []string{"warning unknown_reference"})
	Must(n.PutPackage(ctx, api.Package{ID: "p"}))
	Equal(t, verdictsOn(n, "member"), nil)
}

func TestAPackageWarnsOfAStartOutsideItAndOfAnEmptyParticipant(t *testing.T) {
	n, ctx := Open(t, engine.Config{}), t.Context()
	member := Chain(Task("a"))
	n.Deploy("outside", member)
	member.Package = "p"
	n.Deploy("member", member)
	for start, want := range map[string][]string{
		"": nil, "member": nil, "membre": {"warning unknown_reference"}, "outside": {"warning unknown_reference"},
	} {
		Equal(t, verdictsOf(Must(n.PutPackage(ctx, api.Package{ID: "p", Start: start})).Problems), want)
		Equal(t, verdictsOf(Must(n.Package(ctx, "p")).Problems), want)
	}
	saved := Must(n.PutPackage(ctx, api.Package{ID: "p", Participants: map[string]model.Rules{"desk": {{}}}}))
	Equal(t, verdictsOf(saved.Problems), []string{"warning no_candidate"})
	Equal(t, Must(n.Packages(ctx, api.Paging{})).Items[0].ETag, saved.ETag)

	// A program that saves what it once read has asked for no check.
	Must(n.PutPackage(ctx, api.Package{ID: "p"}))
	Must(n.PutPackage(ctx, saved))
}

func TestAnItemSaysWhenItIsAbridged(t *testing.T) {
	n, ctx := Open(t, engine.Config{}), t.Context()
	var people []string
	for i := range 20 {
		people = append(people, fmt.Sprint("p", i))
	}
	sign := Task("sign", people...)
	sign.Mode, sign.Form = model.All, &model.Form{Fields: []model.Field{{Name: "x", Label: strings.Repeat("x", 200<<10)}}}
	n.Deploy("d", Chain(sign))
	started := n.Begin("d")
	for _, items := range [][]api.WorkItem{
		started.WorkItems, Must(n.WorkItems(ctx, api.WorkItemQuery{})).Items,
		Must(n.Trail(ctx, started.ID, api.Paging{})).Items[1].WorkItems,
	} {
		Equal(t, []bool{items[0].Abridged, items[19].Abridged}, []bool{false, true})
		for _, item := range items {
			Equal(t, item.Abridged, item.Form == nil)
		}
	}
	whole := Must(n.WorkItem(ctx, started.WorkItems[19].ID))
	Equal(t, whole.Abridged || whole.Form == nil, false)
}
