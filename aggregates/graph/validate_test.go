package graph_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/internal/formats/native"
	"github.com/flowledger/flowledger/model"
)

// sketch makes a model from YAML nodes and paths such as "start a end, a ?b".
// A node that only a path names is a gateway, or a start or end by that name;
// "?" gives the line to it a condition.
func sketch(t *testing.T, nodes, paths string) *model.Model {
	t.Helper()
	drafts, err := native.YAML.Materialize([]byte("nodes: [" + nodes + "]"))
	if err != nil {
		t.Fatal(err)
	}
	m := &drafts[0].Model
	for path := range strings.SplitSeq(paths, ",") {
		previous := ""
		for word := range strings.FieldsSeq(path) {
			id, conditional := strings.CutPrefix(word, "?")
			if !slices.ContainsFunc(m.Nodes, func(n model.Node) bool { return n.ID == id }) {
				m.Nodes = append(m.Nodes, model.Node{ID: id, Type: model.Gateway})
				if id == "start" || id == "end" {
					m.Nodes[len(m.Nodes)-1].Type = model.NodeType(id)
				}
			}
			if previous != "" {
				m.Lines = append(m.Lines,
					model.Line{From: previous, To: id, Condition: map[bool]model.Expression{true: "x"}[conditional]})
			}
			previous = id
		}
	}
	return m
}

func validate(m *model.Model) []model.Problem {
	return graph.Validate(graph.Compile(m), model.Places{})
}

func brief(problems []model.Problem) string {
	var words []string
	for _, p := range problems {
		words = append(words, fmt.Sprintf("%s %s %s", p.Severity, p.Code, p.Node))
	}
	return strings.Join(words, ", ")
}

func TestEachFaultOfANodeIsNamed(t *testing.T) {
	const task, http = "type: task, candidate: {userIds: [ana]}, ", "type: http, connection: erp, "
	for keys, want := range map[string]string{
		"type: teleport": "error unknown_type", "type: scope": "error no_start",
		"type: unsupported, reason: no":                "error unsupported",
		"type: gateway, join: race":                    "error bad_value",
		"type: gateway, split: race":                   "error bad_line",
		"type: gateway, job: x":                        "warning unused_key",
		"type: gateway, each: {over: xs}":              "error bad_value",
		"type: set, values: {n: 1 +}":                  "error bad_expression",
		"type: set, values: {n: 1}, text: n":           "warning unused_key",
		"type: service":                                "error missing_key",
		"type: service, job: 'flowledger:http:erp'":    "error bad_value",
		"type: http":                                   "error missing_key",
		http + "method: get":                           "error bad_value",
		http + "method: GET, body: x":                  "warning bad_value",
		http + "timeout: 11m":                          "error bad_duration",
		http + "path: '/a/{n}'":                        "error missing_key",
		http + "path: '/a/{n', inputs: {}":             "error bad_value",
		http + "path: '/a?b=1'":                        "error bad_value",
		http + "path: /a/%2e./b":                       "error bad_value",
		http + "path: '/a%2{n}', inputs: {n: x}":       "error bad_value",
		http + "path: 'https://erp.example/a'":         "error bad_value",
		http + "path: /a, inputs: {n: x}":              "warning unused_key",
		http + "query: {n: 1 +}":                       "error bad_expression",
		"type: error":                                  "error missing_key",
		"type: timer, after: soon":                     "error bad_duration",
		"type: timer, after: 1s, every: 1s":            "error bad_value",
		"type: timer, cron: 0 0 30 2 *":                "error bad_cron",
		"type: call, definitionId: a/b":                "error bad_id",
		"type: task":                                   "warning no_candidate",
		task + "mode: vote, quorum: 101%":              "error bad_value",
		task + "count: {chosenAt: nowhere}":            "error unknown_node",
		task + "count: {chosenAt: end}":                "error bad_value",
		task + "form: {url: 'javascript:x'}":           "error bad_value",
		task + "deadline: {after: 1h, then: escalate}": "error missing_key",
	} {
		if got := brief(validate(sketch(t, "{id: a, "+keys+"}", "start a end"))); got != want+" a" {
			t.Errorf("%s: got %q, want %q", keys, got, want)
		}
	}
	stray := sketch(t, "{id: a, type: gateway, inputs: {n: 1 +}}", "start a end")
	if got := brief(validate(stray)); got != "error bad_expression a, warning unused_key a" {
		t.Errorf("a bad expression under a stray key: got %q", got)
	}
	if got := brief(validate(sketch(t, "{id: a, type: start}", "a end, start end"))); got != "error many_starts start" {
		t.Errorf("two starts: got %q", got)
	}
}

func TestADefinitionThatCanStartItselfIsWarnedOf(t *testing.T) {
	for keys, want := range map[string]string{
		"type: call, definitionId: d, version: published":     "warning calls_itself a",
		"type: call, definitionId: other, version: published": "",
		"type: send, message: go":                             "warning triggers_itself a",
		"type: send, message: other":                          "",
	} {
		m := sketch(t, "{id: a, "+keys+"}", "start a end")
		m.ID, m.Triggers = "d", []model.Trigger{{Message: "go"}}
		if got := brief(validate(m)); got != want {
			t.Errorf("%s: got %q, want %q", keys, got, want)
		}
	}
}

func TestAProblemNamesItsLineInTheFile(t *testing.T) {
	drafts, err := native.YAML.Materialize([]byte(`inputs:
  - {name: n, required: true}
  - {name: n}
triggers:
  - every: 1h
nodes:
  - {id: start, type: start}
  - {id: end, type: end}
  - {id: lost, type: end}
  - {id: end, type: end}
lines:
  - {from: start, to: end, condition: 1 +}
  - {from: start, to: gone}
`))
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, p := range graph.Validate(graph.Compile(&drafts[0].Model), drafts[0].Places) {
		got = append(got, fmt.Sprint(p.Code, " ", p.Line))
	}
	want := []string{
		"duplicate_input 3", "bad_trigger 5", "bad_expression 12", "unknown_node 13", "duplicate_node 10",
		"unreachable_node 9",
	}
	if !slices.Equal(got, want) {
		t.Fatal(got)
	}
}

func TestDownstreamEntersAndLeavesScopesButNotTheNodeItself(t *testing.T) {
	const scope = `{id: s, type: scope,
		nodes: [{id: in, type: start}, {id: a, type: task}, {id: redo, type: task}, {id: out, type: end}],
		lines: [{from: in, to: a}, {from: a, to: redo}, {from: redo, to: a}, {from: a, to: out}]}`
	g := graph.Compile(sketch(t, scope, "start s b end"))
	for line, want := range map[string]string{"a-redo": "redo", "a-out": "out b end", "start-s": "s in a redo out b end"} {
		set := g.Downstream(g.Line(line).From, []*graph.Line{g.Line(line)})
		var got []string
		for _, n := range g.Nodes {
			if set.Has(n) {
				got = append(got, n.ID)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %v, want %s", line, got, want)
		}
	}
}
