package native_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"os"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/formats/native"
	"github.com/flowledger/flowledger/model"
)

var update = flag.Bool("update", false, "rewrite docs/schema.json")

const sample = `# A comment.
templateName: 请假
description: |
  two
  lines
variables: {big: 9007199254740993, zip: 01234, day: 2030-01-31, list: [1.0, no], none: null}
nodes:
  - {id: 1, type: start, name: Ready?}
  - &review {id: a, type: task, candidate: {userIds: [007]}, mode: vote, quorum: 2, bounds: {x: 1, y: 2.5}}
  - {<<: *review, id: b, count: 2}
  - {id: c, type: call, version: published, inputs: {n: 5, m: null}, wait: false}
lines:
  - {from: 1, to: a, condition: true, on: reject}
`

func read(t *testing.T, m model.Materializer, source string) model.Draft {
	t.Helper()
	drafts, err := m.Materialize([]byte(source))
	if err != nil || !m.Recognizes([]byte(source)) {
		t.Fatalf("%q: %v", source, err)
	}
	return drafts[0]
}

func TestEveryWayToSaveAFileGivesOneModel(t *testing.T) {
	review := model.Node{
		ID: "a", Type: model.Task, Candidate: model.Rules{{UserIDs: []string{"007"}}}, Mode: model.Vote,
		Quorum: "2", Bounds: &model.Box{X: 1, Y: 2.5},
	}
	second := review
	second.ID, second.Count.Fixed = "b", 2
	want := model.Model{
		Name: "请假", Description: "two\nlines\n",
		Variables: model.Variables{
			"big": 9007199254740993, "zip": "01234", "day": "2030-01-31", "list": []any{1, "no"}, "none": nil,
		},
		Nodes: []model.Node{
			{ID: "1", Type: model.Start, Name: "Ready?"}, review, second,
			{
				ID: "c", Type: model.Call, Version: model.Pin{Published: true},
				Inputs: map[string]model.Expression{"n": "5", "m": "nil"}, Wait: new(false),
			},
		},
		Lines: []model.Line{{ID: "1-a", From: "1", To: "a", Condition: "true", On: model.Reject}},
	}
	written, _ := json.MarshalIndent(want, "", " ")
	for i, clean := range []string{sample, string(written)} {
		reader := []model.Materializer{native.YAML, native.JSON}[i]
		places := read(t, reader, clean).Places
		wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
		for _, source := range []string{
			clean, "\uFEFF" + clean, wide, strings.ReplaceAll(clean, "\n", "\r\n"), strings.ReplaceAll(clean, "\n", "\r"),
		} {
			if got := read(t, reader, source); !reflect.DeepEqual(got, model.Draft{Model: want, Places: places}) {
				t.Errorf("%.30q gave %+v", source, got)
			}
		}
	}
}

func TestAnUnknownKeyIsNamedWithTheNearestKnownOne(t *testing.T) {
	problems := read(t, native.JSON, "{\"lines\": [\n{\"from\": \"a\", \"to\": \"b\",\n\"conditon\": \"x\"}]}").Problems
	if len(problems) != 1 || problems[0].Line != 3 || problems[0].LineID != "a-b" ||
		!strings.Contains(problems[0].Message, `"condition"`) {
		t.Fatalf("%+v", problems)
	}
}

func TestASyntaxErrorNamesItsLine(t *testing.T) {
	for source, want := range map[string]string{
		"{\n\"nodes\": [\n{\"id\": \"a\",,}]}": "line 3: invalid character",
		"{\"id\": 1,\n\"id\": 2}":              "line 2: the key",
		"{\n\"nodes\": {}}":                    "line 2: nodes must be a list",
		"{\n\"name\": \"caf\xe9\"}":            "line 2: this is not UTF-8",
		"```yaml\nid: a\n```":                  "line 1: the contents are in a Markdown fence",
		"id:\u00a0a\nname: b":                  "line 1: a no-break space",
		"id: a\nid: b":                         "line 2: the key",
		"id: a\nnodes:\n  - id: a\n   x: 1":    "line 4: ",
		"id: a\nname: *gone":                   "line 2: ",
		"id: a\n---\nid: b":                    "line 2: a second document",
		"lines:\n  - condition: !approved":     "line 2: YAML reads !approved as a tag",
		"nodes:\n  - attempts: 1.5":            "line 2: attempts must be a whole number",
	} {
		reader := native.YAML
		if source[0] == '{' {
			reader = native.JSON
		}
		_, err := reader.Materialize([]byte(source))
		if _, ok := errors.AsType[*model.SyntaxError](err); !ok || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", source, err, want)
		}
	}
}

func TestTheSchemaInTheManualIsCurrent(t *testing.T) {
	const path = "../../../docs/schema.json"
	if *update {
		if err := os.WriteFile(path, native.Schema(), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if kept, err := os.ReadFile(path); err != nil || !bytes.Equal(kept, native.Schema()) {
		t.Fatalf("%s is out of date (%v); run this test with -update", path, err)
	}
}

func TestANumberThatCannotBeKeptIsRefusedWithItsLine(t *testing.T) {
	for _, number := range []string{
		"9223372036854775808", "+99999999999999999999", "99_999_999_999_999_999_999", "0xFFFFFFFFFFFFFFFF", ".inf",
	} {
		_, err := native.YAML.Materialize([]byte("id: a\nvariables: {x: " + number + "}"))
		if !errors.Is(err, api.InvalidInput) || !strings.Contains(err.Error(), "line 2: variables.x") {
			t.Errorf("%s: got %v", number, err)
		}
	}
}
