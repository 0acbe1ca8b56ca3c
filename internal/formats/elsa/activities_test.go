package elsa_test

import (
	"reflect"
	"testing"

	"github.com/flowledger/flowledger/internal/formats/foreign/foreigntest"
	"github.com/flowledger/flowledger/model"
)

const (
	canStart = `"customProperties": {"canStartWorkflow": true}`
	toN      = `"variable": {"id": "v"}`
)

func diamond(join string) string {
	return flowchart("x>y x>z y>a z>a", say("x"), say("y"), say("z"), join)
}

var mappings = []struct{ root, keys string }{
	{activity("SetVariable", "a", toN, input("value", "Object", "Literal", "4")), `{"values": {"N": "4"}}`},
	{
		activity("SetOutput", "a", literal("outputName", "Out"), input("outputValue", "Object", "Object", `{"k": [1]}`)),
		`{"values": {"Out": "{\"k\": [1]}"}}`,
	},
	{activity("SetName", "a", script("value", "getIn()")), `{"instanceName": "In"}`},
	{activity("Correlate", "a", input("correlationId", "String", "Variable", `{"id": "v"}`)), `{"businessKey": "N"}`},
	{
		activity("Delay", "a", input("timeSpan", "TimeSpan", "Literal", "1.02:00:05.5")),
		`{"type": "timer", "after": "26h0m5.5s"}`,
	},
	{activity("Event", "a", literal("eventName", "paid")), `{"type": "message", "message": "paid", "keep": false}`},
	{
		activity("RunTask", "a", literal("taskName", "ship"), script("payload", "getN()")),
		`{"type": "service", "job": "ship", "inputs": {"payload": "N"}}`,
	},
	{activity("Fault", "a", literal("code", "E1")), `{"type": "end", "error": "E1"}`},
	{
		activity("Complete", "a", input("outcomes", "Object", "Object", `["reject"]`)),
		`{"outcome": "elsa:reject", "terminate": true}`,
	},
	{activity("DispatchWorkflow", "a", literal("workflowDefinitionId", "c"), script("input", "({Who: getIn()})")),
		`{"type": "call", "version": "published", "wait": false, "inputs": {"Who": "In"}}`},
	{diamond(say("a")), `{"join": "or"}`},
	{diamond(activity("FlowJoin", "a")), `{"join": "first"}`},
	{diamond(activity("FlowJoin", "a", literal("mode", "WaitAll"))), `{"join": "and"}`},
	{diamond(activity("WriteLine", "a", `"customProperties": {"mergeMode": "Race"}`)), `{"join": "first"}`},
}

func TestActivitiesBecomeNodesOfTheSameMeaning(t *testing.T) {
	for _, c := range mappings {
		draft := read(t, workflow("w", c.root))
		if errors := foreigntest.Errors(draft); len(errors) > 0 {
			t.Errorf("%s: %+v", c.root, errors)
		}
		foreigntest.ExpectNode(t, draft, "a", c.keys)
	}
}

var refusals = []struct{ root, code, words string }{
	{flowchart("a:Found>b", activity("HttpEndpoint", "a", canStart), say("b")), "unsupported", "HttpEndpoint"},
	{`{"type": "WriteLine"}`, "unsupported", "WriteLine"},
	{activity("WriteLine", "a", input("text", "String", "CSharp", "1")), "unsupported", "CSharp"},
	{activity("WriteLine", "a", script("text", "let a = 1; a")), "unsupported", "one expression"},
	{activity("WriteLine", "a", script("text", "getNothing()")), "unsupported", "getNothing"},
	{sequence("s", say("b"), activity("WriteLine", "a", script("text", "getTextFromB()"))), "unsupported", "not kept"},
	{activity("Event", "a", script("eventName", "getIn()")), "unsupported", "run time"},
	{activity("Complete", "a", script("outcomes", `["A", "B"]`)), "unsupported", "one outcome"},
	{activity("Break", "a"), "unsupported", "no loop"},
	{activity("SetVariable", "a", toN, literal("value", "four")), "bad_expression", "integer"},
	{activity("Cron", "a", literal("cronExpression", "often")), "bad_cron", "often"},
	{flowchart("", say("a"), say("a")), "duplicate_node", `"a"`},
}

func TestWhatCannotRunIsAnErrorWithItsLine(t *testing.T) {
	for _, c := range refusals {
		foreigntest.Expect(t, foreigntest.Errors(read(t, workflow("w", c.root))), c.code, 2, c.words)
	}
}

func TestWhatNoTokenReachesIsDroppedWithAWarning(t *testing.T) {
	for _, root := range []string{
		flowchart("", say("a"), activity("HttpEndpoint", "island")),
		flowchart("a:Never>island", say("a"), say("island")),
		sequence("s", activity("Finish", "a"), say("island")),
	} {
		draft := read(t, workflow("w", root))
		foreigntest.Expect(t, draft.Problems, "dropped", 2, "island")
		if errors := foreigntest.Errors(draft); len(errors) > 0 {
			t.Errorf("%s: %+v", root, errors)
		}
	}
}

func TestActivitiesThatCanStartTheWorkflowAreTriggers(t *testing.T) {
	draft := read(t, workflow("w", flowchart("e>a t>a", say("a"),
		activity("Event", "e", canStart, literal("eventName", "go")),
		activity("Timer", "t", canStart, literal("interval", "00:01:00")))))
	want := []model.Trigger{{Message: "go", Node: "e:triggered"}, {Every: "1m0s", Node: "t"}}
	if !reflect.DeepEqual(draft.Model.Triggers, want) || len(draft.Problems) > 0 {
		t.Errorf("got %+v", draft)
	}
}
