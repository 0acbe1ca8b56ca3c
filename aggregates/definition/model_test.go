package definition_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/flowledger/flowledger/aggregates/definition"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

func TestRepinningChangesACopyAndLeavesLateBoundCalls(t *testing.T) {
	call := func(callee string, pin model.Pin) model.Node {
		return model.Node{Type: model.Call, DefinitionID: callee, Version: pin}
	}
	inner := []model.Node{call("pay", model.Pin{Number: 1}), call("ship", model.Pin{})}
	m := &model.Model{Nodes: []model.Node{
		call("pay", model.Pin{Number: 1}), call("late", model.Pin{Published: true}), {Type: model.Scope, Nodes: inner},
	}}
	repinned := definition.Repinned(m, func(events.Release) int { return 2 })
	if got := fmt.Sprint(definition.Calls(m), definition.Calls(repinned)); got != "[{pay 1} {ship 0}] [{pay 2} {ship 2}]" {
		t.Errorf("the calls before and after are %s", got)
	}
	if definition.Repinned(repinned, func(events.Release) int { return 2 }) != repinned {
		t.Error("a model whose pins stay was copied")
	}
}

func TestADiffNamesKeysAndTheOrderOfLinesButNotTheDrawing(t *testing.T) {
	from := &model.Model{
		Nodes: []model.Node{{ID: "a", Job: "x"}, {ID: "b"}, {ID: "gone"}},
		Lines: []model.Line{{From: "a", To: "b"}, {From: "a", To: "a"}},
	}
	to := &model.Model{
		Name:  "New",
		Nodes: []model.Node{{ID: "a", Job: "y"}, {ID: "b", Bounds: &model.Box{X: 1}}, {ID: "c"}},
		Lines: []model.Line{{From: "a", To: "a"}, {From: "a", To: "b", Points: []model.Point{{X: 1}}}},
	}
	var got []string
	for _, change := range definition.Diff(from, to) {
		got = append(got, fmt.Sprintf("%s %s %s/%s", change.Kind, change.Part, change.ID, change.Key))
	}
	want := []string{
		"changed model /name", "changed node a/job", "changed node a/lineOrder", "added node c/", "removed node gone/",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAVersionsIDLeadsToItsDefinition(t *testing.T) {
	if got := definition.DefinitionOf(definition.VersionID("hr@leave", "x1")); got != "hr@leave" {
		t.Errorf("got %q", got)
	}
}
