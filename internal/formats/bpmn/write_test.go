package bpmn_test

import (
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/design"
	"github.com/flowledger/flowledger/internal/design/templates"
	"github.com/flowledger/flowledger/internal/formats/bpmn"
	"github.com/flowledger/flowledger/internal/formats/native"
	"github.com/flowledger/flowledger/internal/text/translate"
	"github.com/flowledger/flowledger/model"
)

// everything has each type of node, each gate, and ids and texts that XML does not take as they are.
const everything = `
id: 请假 1
name: " <a> & \"b\" ]]> "
description: "two\nlines"
variables: {big: 9007199254740993}
triggers: [{message: go, node: 日志}]
nodes:
  - {id: start, type: start, split: and}
  - {id: 1st step, type: task, candidate: {userIds: [mia], groupIds: [hr]}, split: and, each: {over: "2"}}
  - {id: late, type: timer, attachedTo: 1st step, after: 90m, interrupting: false}
  - {id: job, type: service, job: pay}
  - {id: failed, type: error, attachedTo: job, error: NO FUNDS}
  - {id: both, type: gateway, join: and, split: race}
  - {id: wait, type: timer, cron: "0 9 * * *"}
  - {id: heard, type: message, message: start}
  - id: inner
    type: scope
    join: first
    each: {over: "3", sequential: true}
    nodes:
      - {id: s, type: start, split: or}
      - {id: up, type: escalate, escalation: HELP}
      - {id: undo, type: compensate}
      - {id: ear, type: escalation, listens: true}
      - {id: e, type: end, error: NO FUNDS}
    lines: [{from: s, to: up, condition: "len(x) > 1"}, {from: s, to: undo, default: true}, {from: up, to: e}]
  - {id: 日志, type: log, text: '"]]>"'}
  - {id: set, type: set, values: {a: "1"}}
  - {id: http, type: http, connection: erp}
  - {id: send, type: send, message: start}
  - {id: call, type: call, definitionId: other, version: 2}
  - {id: copy, type: copy, cc: {expression: starter}}
  - {id: odd, type: unsupported, reason: none}
  - {id: end, type: end, terminate: true}
lines:
  - {from: start, to: 1st step}
  - {from: start, to: job}
  - {from: 1st step, to: both}
  - {from: 1st step, to: copy}
  - {from: 1st step, to: end, on: reject}
  - {from: late, to: odd}
  - {from: job, to: both, name: paid, condition: a > 1 && b == "x"}
  - {from: failed, to: end}
  - {from: both, to: wait}
  - {from: both, to: heard}
  - {from: wait, to: inner}
  - {from: heard, to: inner}
  - {from: inner, to: set}
  - {from: 日志, to: set}
  - {from: set, to: http}
  - {from: http, to: send}
  - {from: send, to: call}
  - {from: call, to: end}
`

func modelsToWrite(t *testing.T) []*model.Model {
	order, err := os.ReadFile("../../../examples/order.yaml")
	if err != nil {
		t.Fatal(err)
	}
	var all []*model.Model
	for _, source := range []string{everything, string(order)} {
		drafts, err := native.YAML.Materialize([]byte(source))
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, &drafts[0].Model)
	}
	for _, template := range slices.Concat(templates.All(translate.English), templates.All(translate.Chinese)) {
		all = append(all, template.Model)
	}
	return all
}

func written(t *testing.T, m *model.Model) api.BPMN {
	file, err := bpmn.Write(m)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func readBack(t *testing.T, text string) model.Draft {
	drafts, err := bpmn.Materializer{}.Materialize([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return drafts[0]
}

func jsonOf[T any](t *testing.T, value T) string {
	data, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestAWrittenFileIsReadBackAsTheSameModel(t *testing.T) {
	for _, m := range modelsToWrite(t) {
		back := readBack(t, written(t, m).XML)
		if got, want := jsonOf(t, back.Model), jsonOf(t, m); got != want || len(back.Problems) > 0 {
			t.Errorf("got %s with %+v\nwant %s", got, back.Problems, want)
		}
	}
}

func TestAWrittenFilePassesTheSchemaAndDrawsEachPart(t *testing.T) {
	home, _ := os.UserHomeDir()
	cache := cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(home, ".cache"))
	schema := filepath.Join(cache, "flowledger", "bpmn-schema", "BPMN20.xsd")
	_, noSchema := os.Stat(schema)
	_, noChecker := exec.LookPath("xmllint")
	if missing := cmp.Or(noSchema, noChecker); missing != nil && os.Getenv("CI") == "true" {
		t.Fatal(missing)
	} else if missing != nil {
		t.Skip("it needs xmllint, and scripts/install-bpmn-schema:", missing)
	}
	for _, m := range modelsToWrite(t) {
		text := written(t, m).XML
		check := exec.CommandContext(t.Context(), "xmllint", "--nonet", "--noout", "--schema", schema, "-")
		check.Stdin = strings.NewReader(text)
		if said, err := check.CombinedOutput(); err != nil {
			t.Errorf("%s: %s", m.ID, said)
		}
		for part, drawn := range map[string]string{
			"<flowledger:node": "<bpmndi:BPMNShape", "<sequenceFlow": "<bpmndi:BPMNEdge",
		} {
			if strings.Count(text, part) != strings.Count(text, drawn) {
				t.Errorf("%s has not one %s for each %s", m.ID, drawn, part)
			}
		}
	}
}

func travel(t *testing.T) api.BPMN {
	template, err := templates.Find("travel", translate.English)
	if err != nil {
		t.Fatal(err)
	}
	return written(t, template.Model)
}

func TestWhatBPMNLacksIsNamedAndTheRestIsStandard(t *testing.T) {
	file := travel(t)
	want := `[{"keys":["checks","inputs","title"]},` +
		`{"node":"manager","keys":["candidate","excludeStarter","ifNobody","remind"]},` +
		`{"node":"director","keys":["excludeStarter","ifRepeated"]},{"node":"tell","keys":["cc"]}]`
	if got := jsonOf(t, file.Unexpressed); got != want {
		t.Errorf("got %s", got)
	}
	standard := regexp.MustCompile(`(?s)<extensionElements>.*?</extensionElements>`).ReplaceAllString(file.XML, "")
	m := readBack(t, standard).Model
	asked, large := design.Step(&m, "director").Candidate, design.Line(&m, "size-director").Condition
	if jsonOf(t, asked) != `{"groupIds":["directors"]}` || !strings.Contains(string(large), "2000") ||
		!design.Line(&m, "size-join").Default {
		t.Errorf("without the extensions it is %s", jsonOf(t, m))
	}
}

func TestWhatAnotherToolChangesCountsOrIsNamed(t *testing.T) {
	back := readBack(t, strings.NewReplacer(
		"${cost &gt; 2000}", "${cost &gt; 3000}", `name="Tell HR"`, `name="Inform HR"`, "group(directors)", "group(board)",
		`sourceRef="tell" targetRef="end"`, `sourceRef="tell" targetRef="added"`,
		"</process>", `<userTask id="added"/><sequenceFlow id="f" sourceRef="added" targetRef="end"/></process>`,
	).Replace(travel(t).XML))
	m := &back.Model
	if !strings.Contains(string(design.Line(m, "size-director").Condition), "3000") ||
		design.Step(m, "tell").Name != "Inform HR" || design.Line(m, "tell-end").To != "added" ||
		design.Step(m, "added").Type != model.Task {
		t.Errorf("got %s", jsonOf(t, m))
	}
	if !slices.ContainsFunc(back.Problems, func(p model.Problem) bool { return p.Node == "director" }) {
		t.Errorf("the change of people is not among %+v", back.Problems)
	}
}
