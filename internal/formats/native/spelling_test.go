package native_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/flowledger/flowledger/internal/formats/native"
	"github.com/flowledger/flowledger/model"
)

func TestAValueWithOneMeaningIsStoredInItsNormalForm(t *testing.T) {
	const normal = `{
"inputs": [{"name": "n", "type": "integer", "default": 3, "required": true},
{"name": "b", "type": "boolean", "default": false}],
"nodes": [
{"id": "a", "type": "task", "join": "xor", "split": "and", "mode": "vote", "ifNobody": "skip", "count": 2,
"deadline": {"then": "expire"}, "bounds": {"x": -1.5}},
{"id": "b", "type": "service", "attempts": 3},
{"id": "c", "type": "call", "version": "published", "wait": false},
{"id": "d", "type": "scope", "nodes": [{"id": "e", "type": "task"}], "lines": [{"from": "e", "on": "timeout"}]}],
"lines": [{"from": "a", "to": "b", "on": "reject"}]}`
	other := strings.NewReplacer(
		`"integer"`, `"Integer"`, `"boolean"`, `"BOOLEAN"`, `"task"`, `"TASK"`, `"xor"`, `"XOR"`, `"and"`, `"And"`,
		`"vote"`, `"Vote "`, `"skip"`, `"SKIP"`, `"expire"`, `"Expire"`, `"published"`, `"Published"`, `"scope"`, `"Scope"`,
		`"reject"`, `"REJECT"`, `"timeout"`, `"Timeout"`,
		": 3", `: "3"`, ": 2", `: " 02"`, "-1.5", `"-1.5"`, "true", `"TRUE"`, "false", `"no"`,
	).Replace(normal)
	want := read(t, native.JSON, normal).Model
	for _, reader := range []model.Materializer{native.JSON, native.YAML} {
		if diff := cmp.Diff(want, read(t, reader, strings.ReplaceAll(other, "\t", " ")).Model); diff != "" {
			t.Errorf("%s: %s", reader.Format(), diff)
		}
	}
}

func TestAnAuthorsOwnTextKeepsItsSpelling(t *testing.T) {
	got := read(t, native.YAML, `
variables: {n: "3"}
inputs: [{name: code, type: string, default: "007"}]
nodes: [{id: A, name: TASK, type: call}, {id: z, type: Ennd, outcome: Reject}]
lines: [{from: A, to: z, on: Reject}]`).Model
	want := model.Model{
		Variables: model.Variables{"n": "3"},
		Inputs:    []model.Field{{Name: "code", Type: model.TypeString, Default: "007"}},
		Nodes:     []model.Node{{ID: "A", Name: "TASK", Type: model.Call}, {ID: "z", Type: "Ennd", Outcome: "Reject"}},
		Lines:     []model.Line{{ID: "A-z", From: "A", To: "z", On: "Reject"}},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestTextWithNoOneMeaningIsRefused(t *testing.T) {
	for pair, want := range map[string]string{
		`attempts: "1,000"`: "attempts must be a number",
		`attempts: "1.5"`:   "attempts must be a whole number",
		`attempts: ""`:      "attempts must be a number",
		`wait: maybe`:       "wait must be true or false",
	} {
		_, err := native.YAML.Materialize([]byte("nodes:\n  - " + pair))
		if err == nil || !strings.Contains(err.Error(), "line 2: "+want) {
			t.Errorf("%s: got %v", pair, err)
		}
	}
}
