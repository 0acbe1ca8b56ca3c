package formats_test

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/formats"
	"github.com/flowledger/flowledger/internal/formats/diagram"
	"github.com/flowledger/flowledger/model"
)

func TestTheFormatIsReadFromTheContent(t *testing.T) {
	for source, want := range map[string]string{
		"\uFEFF \n": "json", `{"nodes": []}`: "json", "# Leave\n\nnodes: []": "yaml", "---\nid: a": "yaml",
	} {
		if got, drafts, err := formats.New().Read(api.File{Source: []byte(source)}); got != want || len(drafts) != 1 {
			t.Errorf("%q: got %q, %v", source, got, err)
		}
	}
}

func TestBadFilesAreRefused(t *testing.T) {
	laughs := []byte("a0: &a0 [x, x]\n")
	for i := range 40 {
		laughs = fmt.Appendf(laughs, "a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	for source, want := range map[string]api.Code{
		"Dear Ana, hello":                       api.UnknownFormat,
		"{\n,}":                                 api.Malformed,
		strings.Repeat("[", 100_000):            api.Malformed,
		"a: " + strings.Repeat("[", 99_999):     api.Malformed,
		string(laughs):                          api.TooLarge,
		"a: &a [*a]":                            api.TooLarge,
		strings.Repeat(" ", formats.MaxBytes+1): api.TooLarge,
		`{"nodes": [` + strings.Repeat("{},", 2000) + "{}]}":         api.TooLarge,
		strings.Repeat(`{"nodes": [`, 70) + strings.Repeat("]}", 70): api.TooLarge,
	} {
		_, _, err := formats.New().Read(api.File{Source: []byte(source)})
		refused, ok := errors.AsType[*api.Error](err)
		if !ok || refused.Code != want ||
			want == api.Malformed && (refused.Problems[0].Line == 0 || !strings.Contains(refused.Detail, "line ")) {
			t.Errorf("%.30q: got %v, want %s", source, err, want)
		}
	}
	if _, _, err := formats.New().Read(api.File{Format: "cobol"}); !errors.Is(err, api.UnknownFormat) {
		t.Errorf("got %v", err)
	}
}

// Whatever reads also validates, draws, and reads back from its own JSON.
func FuzzRead(f *testing.F) {
	f.Add(`{"nodes":[{"id":"s","type":"start","split":"or"},{"id":"j","type":"task","join":"and","count":2}],` +
		`"lines":[{"from":"s","to":"j","condition":"a?.b[1:] > 1"},{"id":"x","from":"s","to":"j"},{"from":"j","to":"s"}]}`)
	f.Add("variables: &v {a: [1.5]}\nnodes:\n- {id: s, type: scope, locals: *v}")
	f.Add("nodes:\n- {id: s, type: start}\n- {id: a, type: timer, after: 1s, attachedTo: b}\n- {id: b, type: " +
		"scope, join: first, nodes: [{id: i, type: start}]}\nlines: [{from: s, to: b}, {from: a, to: b}]")
	f.Add("start: a\ndata: {n: 1}\nparticipants: {clerk: [{userIds: [007]}]}")
	f.Fuzz(func(t *testing.T, source string) {
		if pkg, err := formats.ReadPackage(api.File{Source: []byte(source)}); err == nil {
			if _, err := json.Marshal(pkg); err != nil {
				t.Fatal(err)
			}
		}
		_, drafts, err := formats.New().Read(api.File{Source: []byte(source)})
		if err != nil {
			return
		}
		m := &drafts[0].Model
		problems := graph.Validate(graph.Compile(m), drafts[0].Places)
		if err := xml.Unmarshal(diagram.SVG(m, diagram.Marks{Problems: problems}), new(struct{})); err != nil {
			t.Fatal(err)
		}
		written, _ := json.Marshal(m)
		_, again, err := formats.New().Read(api.File{Source: written, Format: "json"})
		if err != nil {
			t.Fatal(err)
		}
		if rewritten, _ := json.Marshal(again[0].Model); !bytes.Equal(written, rewritten) || len(again[0].Problems) > 0 {
			t.Fatalf("%s came back as %s, %v", written, rewritten, again[0].Problems)
		}
	})
}

func TestAnImportedServicePausesBeforeItIsRetried(t *testing.T) {
	bpmn := func(inside string) string {
		return `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:f="http://flowable.org/bpmn">
<process id="p"><startEvent id="s"/><sequenceFlow id="f" sourceRef="s" targetRef="a"/>
<serviceTask id="a"><extensionElements>` + inside + `</extensionElements></serviceTask></process></definitions>`
	}
	const cycle = `<f:failedJobRetryTimeCycle>R5/PT1M</f:failedJobRetryTimeCycle>`
	const elsa = `{"definitionId": "p", "root": {"id": "a", "type": "Elsa.RunTask", "taskName": "pay"}}`
	for source, want := range map[string]model.Duration{bpmn(""): "PT10S", bpmn(cycle): "PT1M", elsa: "PT10S"} {
		_, drafts, err := formats.New().Read(api.File{Source: []byte(source)})
		if err != nil {
			t.Fatal(err)
		}
		var pauses []model.Duration
		for node := range drafts[0].Model.AllNodes() {
			if node.Type == model.Service {
				pauses = append(pauses, node.Backoff)
			}
		}
		if len(pauses) != 1 || pauses[0] != want {
			t.Errorf("%s: got %v, want %s", source, pauses, want)
		}
	}
}
