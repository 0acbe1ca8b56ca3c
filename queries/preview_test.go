package queries_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/engine"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/model"
)

// told is a route as "node:people ...", with a question mark if it is not complete.
func told(route api.Route) string {
	var words []string
	for _, step := range route.Steps {
		words = append(words, step.Node+":"+strings.Join(slices.Concat(step.UserIDs, step.GroupIDs), ","))
	}
	if !route.Complete {
		words = append(words, "?")
	}
	return strings.Join(words, " ")
}

func TestAPreviewGoesAsFarAsIsKnown(t *testing.T) {
	n := Open(t, engine.Config{})
	Must(n.PutUser(t.Context(), "lin", api.PutUser{Manager: "mia"}))
	deployYAML(n, "child", "options: {usableAsActivity: true}\ninputs: [{name: who}]",
		"inner: candidate: {expression: who}, form: {fields: [{name: cost}]}")
	// fork leads from a to b if a condition holds, and otherwise to the end.
	fork := func(condition string) string {
		return "inputs: [{name: days, type: integer, default: 5}]\nlines: [{from: start, to: a}, {from: a, to: g}, " +
			"{from: g, to: b, condition: '" + condition + "'}, {from: g, to: end, default: true}, {from: b, to: end}]"
	}
	g, b, job := "g: type: gateway", "b: "+by("bo"), "a: type: service, job: j"
	for i, c := range []struct {
		keys  string
		nodes []string
		want  string
	}{
		{"", nil, ""},
		{"", []string{"a: candidate: {expression: manager(starter)}", "b: candidate: {groupIds: [hr]}"}, "a:mia b:hr"},
		{"", []string{"a: " + by("ana, bo") + ", mode: sequence", "b: " + by("bo, cy") + ", mode: all, ifRepeated: skip"},
			"a:ana,bo b:cy"},
		{"", []string{"a: candidate: {expression: who}, each: {over: '[\"ana\", \"bo\"]', as: who}"}, "a:ana a:bo"},
		{"", []string{"t: type: timer, after: 1h", "m: type: message, message: m", "s: type: send, message: x", b}, "b:bo"},
		{"", []string{`a: type: call, definitionId: child, inputs: {who: '"cy"'}`, b}, "inner:cy b:bo"},
		{"", []string{"a: candidate: {expression: manager(\"mia\")}", b}, "a: b:bo ?"},
		{"", []string{"a: candidate: {chosenAt: start, from: {userIds: [ana]}}", b}, "a: b:bo ?"},
		{"", []string{"a: " + by("ana, bo"), `b: candidate: {expression: approvers("a")}`}, "a:ana,bo b: ?"},
		{"", []string{"a: " + by("ana, bo"), "b: " + by("ana, bo") + ", distinctFrom: [a]"}, "a:ana,bo b:ana,bo"},
		{fork("days > 3"), []string{job, g, b}, "b:bo"},
		{fork("days > 9"), []string{job, g, b}, ""},
		{fork("risk == nil"), []string{job, g, b}, "?"},
		{"variables: {risk: 0}\n" + fork("risk > 0"), []string{job, g, b}, "?"},
		{fork("days > 3 || risk"), []string{job, g, b}, "b:bo"},
		{fork("ok == true"), []string{"a: " + by("ana") + ", form: {fields: [{name: ok, required: true}]}", g, b}, "a:ana ?"},
		{fork("(price ?? 0) > 1"), []string{"a: type: call, definitionId: child, inputs: {who: " +
			"starter}, outputs: {price: cost}", g, b},
			"inner:lin ?"},
	} {
		id := fmt.Sprint("d", i)
		deployYAML(n, id, c.keys, c.nodes...)
		before := len(n.Feed(api.EventQuery{}))
		preview := Must(n.As("", "lin").PreviewStart(t.Context(), api.PreviewStart{DefinitionID: id}))
		if got := told(preview.Route); got != c.want || len(n.Feed(api.EventQuery{})) != before {
			t.Errorf("%v: got %q, want %q", c.nodes, got, c.want)
		}
	}
}

func TestAPreviewOfAModelThatNeverEndsDoes(t *testing.T) {
	n := Open(t, engine.Config{})
	deployYAML(n, "d", "\nlines: [{from: start, to: a}, {from: a, to: a}, {from: a, to: end, on: reject}]",
		"a: "+by("ana"))
	Equal(t, Must(n.PreviewStart(t.Context(), api.PreviewStart{DefinitionID: "d"})).Complete, false)
}

func TestAPreviewFollowsAFormAsItIsFilledIn(t *testing.T) {
	n, ctx := Open(t, engine.Config{}), t.Context()
	deployYAML(n, "d", `inputs: [{name: what, required: true}, {name: price, type: decimal, required: true},
  {name: total, type: decimal, value: price * 3}, {name: why, when: total > 100}]
lines: [{from: start, to: a}, {from: a, to: b, condition: total > 100},
  {from: a, to: end, default: true}, {from: b, to: end}]`,
		"a: candidate: {chosenAt: start}, form: {edit: [price]}", "b: "+by("bo"))
	lin, choices := n.As("", "lin"), api.Choices{Executors: map[string][]string{"a": {"ana"}}}
	try := func(variables vars, choices api.Choices) []any {
		p := Must(lin.PreviewStart(ctx, api.PreviewStart{DefinitionID: "d", Variables: variables, Choices: choices}))
		return []any{len(p.Errors), p.Variables["total"], fmt.Sprint(p.Omitted), len(p.Needs), told(p.Route)}
	}
	Equal(t, try(nil, api.Choices{}), []any{2, nil, "[why]", 1, "a: ?"})
	Equal(t, try(vars{"price": "much"}, choices), []any{2, nil, "[why]", 1, "a:ana ?"})
	Equal(t, try(vars{"price": 0.1}, choices), []any{1, 0.3, "[why]", 1, "a:ana"})
	Equal(t, try(vars{"price": 50, "what": "ink"}, choices), []any{0, 150, "[]", 1, "a:ana b:bo"})

	start := api.StartInstance{DefinitionID: "d", Variables: vars{"price": 50, "what": "ink"}, Choices: choices}
	run := Must(lin.StartInstance(ctx, start))
	Equal(t, told(Must(lin.PreviewInstance(ctx, run.ID))), "b:bo")
	cheaper := api.Finish{Variables: vars{"price": 1}}
	edited := Must(n.As("", "ana").PreviewFinish(ctx, run.WorkItems[0].ID, cheaper))
	Equal(t, []any{edited.Variables["total"], told(edited.Route)}, []any{3, ""})
	Refused(t, Failure(lin.PreviewFinish(ctx, run.WorkItems[0].ID, cheaper)), api.Forbidden)
	Equal(t, n.Settled(run.ID).Revision, run.Revision)
}

func TestTheRouteOfARunningRequestGoesOnInItsChildAndHidesWhatIsHidden(t *testing.T) {
	n, ctx := Open(t, engine.Config{}), t.Context()
	deployYAML(n, "child", "options: {usableAsActivity: true}", "first: "+by("ana"), "second: "+by("bo"))
	deployYAML(n, "d", "inputs: [{name: doctor, visibleTo: []}]", "boss: "+by("mia"),
		"call: type: call, definitionId: child", "visit: candidate: {expression: doctor}")
	id := startAs(n, "lin", "d", vars{"doctor": "doc"}).ID
	finishAs(n, "mia", id, nil)
	n.Settled(id)
	Must(n.SuspendInstance(ctx, id))
	Equal(t, told(Must(n.As("", "lin").PreviewInstance(ctx, id))), "second:bo visit:doc")
	Equal(t, told(Must(n.As("", "mia").PreviewInstance(ctx, id))), "second:bo visit: ?")
	Must(n.CancelInstance(ctx, id, ""))
	Equal(t, told(Must(n.PreviewInstance(ctx, id))), "")
}

func TestOnlyDesignersPreviewADraftOrAsAnother(t *testing.T) {
	n, ctx := Open(t, engine.Config{}), t.Context()
	Must(n.PutUser(ctx, "lin", api.PutUser{Manager: "mia"}))
	n.Save("d", Chain(model.Node{ID: "a", Type: model.Task, Assignee: "manager(starter)"}))
	asked := api.PreviewStart{DefinitionID: "d", Version: 1, Starter: "lin"}
	Equal(t, told(Must(n.PreviewStart(ctx, asked)).Route), "a:mia")
	Refused(t, Failure(n.As("", "lin").PreviewStart(ctx, asked)), api.Forbidden)
	Refused(t, Failure(n.PreviewStart(ctx, api.PreviewStart{DefinitionID: "d"})), api.NotPublished)
}
