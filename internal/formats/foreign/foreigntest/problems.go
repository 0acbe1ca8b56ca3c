// Package foreigntest checks what an importer makes of a file, and runs it.
package foreigntest

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/model"
)

// Read gives the first draft of a file, with the problems of its model added.
func Read(t testing.TB, format model.Materializer, source string) model.Draft {
	t.Helper()
	drafts, err := format.Materialize([]byte(source))
	if err != nil {
		t.Fatal(err)
	}
	return validated(drafts[0])
}

func validated(draft model.Draft) model.Draft {
	draft.Problems = append(draft.Problems, graph.Validate(graph.Compile(&draft.Model), draft.Places)...)
	return draft
}

// Errors gives the problems that stop a draft from being published.
func Errors(draft model.Draft) []model.Problem {
	return slices.DeleteFunc(slices.Clone(draft.Problems),
		func(p model.Problem) bool { return p.Severity != model.SeverityError })
}

// Expect checks for a problem with the code and line whose message holds the words.
func Expect(t testing.TB, problems []model.Problem, code string, line int, words string) {
	t.Helper()
	if !slices.ContainsFunc(problems, func(p model.Problem) bool {
		return p.Code == code && p.Line == line && strings.Contains(p.Message, words)
	}) {
		t.Errorf("want %s on line %d about %q, got %+v", code, line, words, problems)
	}
}

// ExpectRefusal checks that a file does not parse, and that the error says where and why.
func ExpectRefusal(t testing.TB, format model.Materializer, source string, line int, words string) {
	t.Helper()
	_, err := format.Materialize([]byte(source))
	if syntax, ok := errors.AsType[*model.SyntaxError](err); !ok || syntax.Line != line ||
		!strings.Contains(syntax.Message, words) {
		t.Errorf("%.60q: want line %d about %q, got %v", source, line, words, err)
	}
}

// ExpectNode checks that a node has the given keys, which are JSON, whatever else it has.
func ExpectNode(t testing.TB, draft model.Draft, id, keys string) {
	t.Helper()
	var got, want map[string]json.RawMessage
	for node := range draft.Model.AllNodes() {
		if node.ID == id {
			encoded, _ := json.Marshal(node)
			_ = json.Unmarshal(encoded, &got)
		}
	}
	if err := json.Unmarshal([]byte(keys), &want); err != nil {
		t.Fatal(err)
	}
	for key, value := range want {
		if compact, _ := json.Marshal(value); string(got[key]) != string(compact) {
			t.Errorf("%s of %s is %s, want %s", key, id, got[key], compact)
		}
	}
}

// Survive checks that any input gives a syntax error, or drafts that can be validated and stored.
func Survive(t testing.TB, format model.Materializer, source []byte) {
	t.Helper()
	format.Recognizes(source)
	drafts, err := format.Materialize(source)
	if syntax, ok := errors.AsType[*model.SyntaxError](err); err != nil && (!ok || syntax.Line < 1) {
		t.Errorf("the error has no line: %v", err)
	}
	for _, draft := range drafts {
		if _, err := json.Marshal(validated(draft)); err != nil {
			t.Error(err)
		}
	}
}
