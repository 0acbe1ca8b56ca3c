package native_test

import (
	"io/fs"
	"os"
	"path"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/flowledger/flowledger/internal/formats/native"
	"github.com/flowledger/flowledger/model"
)

func modelIn(t *testing.T, source, format string) *model.Model {
	t.Helper()
	reader := map[string]model.Materializer{"json": native.JSON, "yaml": native.YAML}[format]
	drafts, err := reader.Materialize([]byte(source))
	if err != nil {
		t.Fatalf("%v in\n%s", err, source)
	}
	return &drafts[0].Model
}

func rewritten(t *testing.T, source, format string, change func(*model.Model)) string {
	t.Helper()
	m := modelIn(t, source, format)
	change(m)
	changed, err := native.Rewrite([]byte(source), format, m)
	if err != nil {
		t.Fatal(err)
	}
	return string(changed)
}

const commented = `# 请假, as HR wants it.
name: '请假'   # short
owner: hr
description: |
  Two lines,
  # and no comment.
inputs:
- name: days
  type: integer

# The reason is optional.
- {name: why, colour: red}
nodes:
    - {id: start, type: start}
    # The manager decides.
    - name: Manager
      id: boss   # never rename
      type: task
      candidate:
        - userIds: [ana,
                    bo]  # both
      cc:
    - {id: end, type: end}  # done
lines: [
  {from: start, to: boss},  # first
  {from: boss, to: end}
]
`

func TestARewriteTouchesOnlyTheLinesConcerned(t *testing.T) {
	for _, c := range []struct {
		change   func(m *model.Model)
		old, new string
	}{
		{func(m *model.Model) {}, "", ""},
		{func(m *model.Model) { m.Name = "Time: off" }, "'请假'  ", `"Time: off"  `},
		{func(m *model.Model) { m.Description = "One" }, "|\n  Two lines,\n  # and no comment.", "One"},
		{func(m *model.Model) { m.Description = "" }, "description: |\n  Two lines,\n  # and no comment.\n", ""},
		{func(m *model.Model) { m.Inputs[1].Required = true }, "why, colour", "why, required: true, colour"},
		{func(m *model.Model) { m.Inputs[1].Name = "reason" }, "why,", "reason,"},
		{func(m *model.Model) { m.Inputs = m.Inputs[:1] }, "- {name: why, colour: red}\n", ""},
		{
			func(m *model.Model) { slices.Reverse(m.Inputs) },
			"- name: days\n  type: integer\n\n# The reason is optional.\n- {name: why, colour: red}",
			"# The reason is optional.\n- {name: why, colour: red}\n- name: days\n  type: integer",
		},
		{func(m *model.Model) { m.Nodes[1].Name = "" }, "name: Manager\n      ", ""},
		{func(m *model.Model) { m.Nodes[1].Candidate[0].UserIDs[1] = "007" }, "bo]", `"007"]`},
		{
			func(m *model.Model) {
				m.Nodes[1].Candidate = append(m.Nodes[1].Candidate, model.Rule{Expression: `f("x")`})
			},
			"# both\n", "# both\n        - {expression: f(\"x\")}\n",
		},
		{func(m *model.Model) { m.Nodes[1].CC = model.Rules{{UserIDs: []string{"cy"}}} }, "cc:", "cc: {userIds: [cy]}"},
		{
			func(m *model.Model) {
				m.Nodes = slices.Insert(m.Nodes, 1, model.Node{ID: "a", Type: model.Task, DistinctFrom: []string{"b"}})
			},
			"    # The manager", "    - id: a\n      type: task\n      distinctFrom: [b]\n    # The manager",
		},
		{func(m *model.Model) { m.Lines[0].To, m.Lines[0].ID = "end", "" }, "to: boss}", "to: end}"},
		{func(m *model.Model) { m.Lines[0].To = "end" }, "{from: start, to: boss}", "{id: start-boss, from: start, to: end}"},
		{
			func(m *model.Model) { m.Lines = append(m.Lines, model.Line{From: "boss", To: "start", On: "reject"}) },
			"to: end}\n", "to: end},\n  {from: boss, to: start, on: reject}\n",
		},
	} {
		want := strings.Replace(commented, c.old, c.new, 1)
		for _, ending := range []string{"\n", "\r\n"} {
			got := rewritten(t, strings.ReplaceAll(commented, "\n", ending), "yaml", c.change)
			if got != strings.ReplaceAll(want, "\n", ending) {
				t.Errorf("where %q should become %q, it gives\n%s", c.old, c.new, got)
			}
		}
	}
}

func TestAChangeDoesNotSpreadThroughAnAlias(t *testing.T) {
	const source = `# Shared.
nodes:
  - &one {id: a, type: task, mode: all, candidate: &hr {groupIds: [hr]}}
  - {id: b, type: task, candidate: *hr}
  - {<<: *one, id: c}
`
	var want *model.Model
	got := rewritten(t, source, "yaml", func(m *model.Model) {
		m.Nodes[0].Candidate[0].GroupIDs, m.Nodes[2].Mode, want = []string{"it"}, "", m
	})
	if !strings.HasPrefix(got, "# Shared.") || !reflect.DeepEqual(modelIn(t, got, "yaml"), want) {
		t.Errorf("it gives\n%s", got)
	}
}

func TestJSONStaysJSON(t *testing.T) {
	const source = "{\n\t\"x-owner\": \"hr\",\n\t\"nodes\": [\n" +
		"\t\t{\"id\": \"a\", \"type\": \"call\", \"version\": 1}\n\t]\n}\n"
	got := rewritten(t, source, "json", func(m *model.Model) {
		m.Name, m.Nodes[0].Version.Number = "<A>", 2
		m.Nodes = append(m.Nodes, model.Node{ID: "b", Type: model.End})
	})
	const want = "{\n\t\"name\": \"<A>\",\n\t\"x-owner\": \"hr\",\n\t\"nodes\": [\n" +
		"\t\t{\"id\": \"a\", \"type\": \"call\", \"version\": 2},\n\t\t{\"id\": \"b\", \"type\": \"end\"}\n\t]\n}\n"
	if got != want {
		t.Errorf("it gives\n%s", got)
	}
}

func TestAnyTextIsWrittenSoThatItIsReadAgain(t *testing.T) {
	for _, name := range []string{
		"true", "Null", "12", "1e3", "0x1F", "2030-01-01", "a: b", "a #b", "a,b", "[a]", "!a", "*a", "- a", " a", "a ", "a:",
		"it's", `"a" 'b' \c`, "a\nb", "a\tb", "\u00a0", "\ufeff", "\x7f", "\u2028", "经理：审批", "😀", "~", "<<", "a?", "_1", "1h",
	} {
		m := &model.Model{Name: name, Variables: model.Variables{name: name}, Nodes: []model.Node{{ID: name}}}
		written, err := native.Write(m)
		if err != nil || !reflect.DeepEqual(modelIn(t, string(written), "yaml"), m) {
			t.Errorf("%q is written as\n%s%v", name, written, err)
		}
	}
}

func TestEachExampleCanBeRewrittenAsAnyOther(t *testing.T) {
	var sources []string
	examples := os.DirFS("../../../examples")
	names, _ := fs.Glob(examples, "*.yaml")
	for _, name := range names {
		source, _ := fs.ReadFile(examples, name)
		sources = append(sources, "# "+path.Base(name)+"\n"+string(source))
	}
	if len(sources) < 2 {
		t.Fatal("the examples are missing")
	}
	for _, from := range sources {
		for _, to := range sources {
			want := modelIn(t, to, "yaml")
			got := rewritten(t, from, "yaml", func(m *model.Model) { *m = *want })
			heading, _, _ := strings.Cut(from, "\n")
			if !strings.HasPrefix(got, heading) || !reflect.DeepEqual(modelIn(t, got, "yaml"), want) {
				t.Errorf("%s gives\n%s", heading, got)
			}
		}
	}
}

func FuzzARewrittenFileSaysWhatWasAsked(f *testing.F) {
	f.Add(commented, "yes: no")
	f.Add("nodes: [&a {id: a, type: task}, *a]\n", "# x")
	f.Fuzz(func(t *testing.T, source, name string) {
		drafts, err := native.YAML.Materialize([]byte(source))
		if err != nil || len(drafts) == 0 || !utf8.ValidString(name) {
			return
		}
		want := &drafts[0].Model
		want.Name, want.Nodes = name, append(want.Nodes, model.Node{ID: "added", Type: model.End})
		changed, err := native.Rewrite([]byte(source), "yaml", want)
		if err != nil {
			return
		}
		got := modelIn(t, string(changed), "yaml")
		if got.Name != name || len(got.Nodes) != len(want.Nodes) {
			t.Errorf("it has become:\n%s", changed)
		}
	})
}
