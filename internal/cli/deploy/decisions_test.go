package deploy_test

import (
	"strings"
	"testing"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/flowledgertest"
	"github.com/flowledger/flowledger/internal/cli/deploy"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/model"
)

const routing = `<definitions xmlns="https://www.omg.org/spec/DMN/20191111/MODEL/"><decision id="route"><decisionTable>
<input><inputExpression><text>amount</text></inputExpression></input>
<input><inputExpression><text>kind</text></inputExpression></input>
<input><inputExpression><text>urgent</text></inputExpression></input><output name="who"/><output name="audit"/>
<rule><inputEntry><text>[1..100)</text></inputEntry><inputEntry><text>"a, b","c"</text></inputEntry><inputEntry/>
<outputEntry><text>"007"</text></outputEntry><outputEntry><text>false</text></outputEntry></rule>
<rule><inputEntry><text>&gt;= 100</text></inputEntry><inputEntry><text>not("c")</text></inputEntry>
<inputEntry><text>true</text></inputEntry>
<outputEntry><text>"mia"</text></outputEntry><outputEntry><text>true</text></outputEntry></rule>
</decisionTable></decision></definitions>`

const routed = `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"
xmlns:c="http://camunda.org/schema/1.0/bpmn"><process id="p"><startEvent id="s"/>
<businessRuleTask id="r" c:decisionRef="route" c:resultVariable="found" c:mapDecisionResult="singleResult"/>
<sequenceFlow sourceRef="s" targetRef="r"/></process></definitions>`

func linked(decision string) []deploy.File {
	files := []deploy.File{{Path: "p.bpmn", Source: []byte(routed)}, {Path: "route.dmn", Source: []byte(decision)}}
	deploy.Link(files, api.Import{})
	return files
}

func TestADecisionBesideItsTaskBecomesATable(t *testing.T) {
	kit := flowledgertest.New(t)
	for _, changed := range []bool{true, false} {
		OK(t, deploy.Run(t.Context(), kit.Engine.Admin(""), linked(routing), "", func(result deploy.Result) {
			Equal(t, result.Changed, changed)
		}))
		kit.Advance(1e9)
	}
	for _, c := range []struct {
		given model.Variables
		want  any
	}{
		{model.Variables{"amount": 5, "kind": "a, b"}, map[string]any{"who": "007", "audit": false}},
		{model.Variables{"amount": 100, "kind": "d", "urgent": true}, map[string]any{"who": "mia", "audit": true}},
		{model.Variables{"amount": 100, "kind": "c", "urgent": true}, nil},
	} {
		Equal(t, kit.Instance(kit.Start("p", "lin", c.given)).Variables["found"], c.want)
	}
}

func TestADecisionThatNoTableCouldHoldIsNotOne(t *testing.T) {
	for cause, edit := range map[string][2]string{
		"another decision": {"<decisionTable>", `<informationRequirement><requiredDecision/></informationRequirement>
<decisionTable>`},
		"two columns": {">kind<", ">amount<"},
		"hit policy":  {"<decisionTable>", `<decisionTable hitPolicy="COLLECT">`},
	} {
		Contains(t, deploy.Check(linked(strings.Replace(routing, edit[0], edit[1], 1))[1], "").Problems[0].Message, cause)
	}
}

func TestTheReportCountsADecisionThatStaysAJob(t *testing.T) {
	var verdicts []deploy.Verdict
	for _, file := range linked(strings.Replace(routing, "[1..100)", "limit(kind)", 1)) {
		verdicts = append(verdicts, deploy.Verdict{File: file.Path, Validation: deploy.Check(file, "")})
	}
	report := deploy.Summarise(verdicts)
	Equal(t, report.Workers, []deploy.Cause{{Cause: "r", Files: []string{"p.bpmn"}}})
	Contains(t, report.Differences[len(report.Differences)-1].Cause, "stays a job")
}
