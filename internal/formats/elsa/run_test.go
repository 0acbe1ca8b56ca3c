package elsa_test

import (
	"strings"
	"testing"

	"github.com/flowledger/flowledger/internal/formats/foreign/foreigntest"
	"github.com/flowledger/flowledger/model"
)

func show(id, source string) string { return activity("WriteLine", id, script("text", source)) }

func when(id, condition, then string) string {
	return activity("If", id, script("condition", condition), `"then": `+then)
}

func call(id string, keys ...string) string {
	return activity("Child", id, append(keys, `"workflowDefinitionId": "child"`)...)
}

func TestWorkflowsLogWhatTheyDoInElsa(t *testing.T) {
	increment := activity("SetVariable", "inc", toN, script("value", "getN() + 1"))
	// The child doubles its input, and says "Big" if it is.
	child := strings.Replace(workflow("child", sequence("s",
		activity("SetOutput", "o", literal("outputName", "Out"), script("outputValue", "getFirstValue() * 2")),
		when("if", "getFirstValue() > 9", activity("Complete", "c", literal("outcomes", "Big"))),
		say("small"))), `"In"`, `"first_value"`, 1)
	for name, c := range map[string]struct{ root, want string }{
		"a backward connection bypasses the join": {
			flowchart("start>x start>y x>j y>j j>inc inc>d d:False>j d:True>end", activity("Start", "start"), say("x"),
				say("y"), say("j"), increment,
				activity("FlowDecision", "d", script("condition", "getN() > 1")), say("end")), "x y j j end"},
		"a port takes all its connections, and one without any ends": {
			flowchart("d:A>x d:A>y d:Default>z", activity("FlowSwitch", "d", literal("mode", "MatchAny"),
				`"cases": [{"label": "A", "condition": {"type": "JavaScript", "value": "getIn() == 7"}}, `+
					`{"label": "B", "condition": {"type": "Literal", "value": "True"}}]`),
				say("x"), say("y"), say("z")), "x y"},
		"End ends its flowchart only": {
			sequence("s", flowchart("x>wait x>end wait>y", say("x"),
				activity("Event", "wait", literal("eventName", "never")), activity("End", "end"), say("y")), say("z")), "x z"},
		"Break leaves the loop": {
			sequence("s", activity("While", "w", literal("condition", "true"),
				`"body": `+sequence("b", increment, when("if", "getN() > 2", activity("Break", "br")), show("n", "getN()"))),
				say("end")), "1 2 end"},
		"a run has its value and index": {
			activity("ForEach", "each", script("items", `["a", "b"]`), `"body": `+show("v", "getCurrentValue() + "+
				"getCurrentIndex() + getCurrentValueFromEach()")), "a0a b1b"},
		"an outcome chooses the caller's port": {
			flowchart("c>done c:Big>big", call("c", script("firstValue", "10")), say("done"),
				show("big", "getOutFromC()")), "20"},
		"a sequence goes on whatever the outcome": {
			sequence("s", call("c", script("firstValue", "10"),
				`"out": {"typeName": "Object", "memoryReference": {"id": "v"}}`), show("n", "getN()")), "20"},
		"ExecuteWorkflow wraps the outputs": {
			sequence("s", activity("ExecuteWorkflow", "x", literal("workflowDefinitionId", "child"),
				literal("waitForCompletion", "True"),
				script("input", "return {first_value: getIn()}")), show("r", "getResultFromX().output.Out")), "small 14"},
	} {
		t.Run(name, func(t *testing.T) {
			run := foreigntest.Start(t, model.Variables{"In": 7}, child, workflow("w", c.root)).Expect("completed")
			if got := strings.Join(run.Logged(), " "); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
