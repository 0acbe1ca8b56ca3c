package bpmn_test

import (
	"testing"

	"github.com/flowledger/flowledger/internal/formats/foreign/foreigntest"
)

// compensated gives the activity "a" the handler "h".
const compensated = `<boundaryEvent id="b" attachedToRef="a"><compensateEventDefinition/></boundaryEvent>` +
	`<association sourceRef="b" targetRef="h"/>`

const (
	booking = `<serviceTask id="a" x:topic="book"/>`
	handler = `<serviceTask id="h" isForCompensation="true" x:topic="cancel"><extensionElements>` +
		`<x:field name="ref" expression="${ref}"/></extensionElements></serviceTask>`
)

func requestTask(attributes, method string) string {
	return `<serviceTask ` + attributes + ` x:type="http"><extensionElements>` +
		`<x:field name="requestMethod" stringValue="` + method + `"/>` +
		`<x:field name="requestUrl" stringValue="https://erp.example/orders"/></extensionElements></serviceTask>`
}

func TestACompensationHandlerBecomesTheUndoOfItsActivity(t *testing.T) {
	throw := `<intermediateThrowEvent id="t"><compensateEventDefinition activityRef="box"/></intermediateThrowEvent>`
	// The sub-process has no start event, and its handler must not become one.
	draft := read(t, process(`<subProcess id="box">`+booking+handler+compensated+`</subProcess>`+throw, "s box t e"))
	foreigntest.ExpectNode(t, draft, "a", `{"undo":{"job":"cancel","inputs":{"ref":"ref"},"backoff":"PT10S"}}`)
	foreigntest.ExpectNode(t, draft, "t", `{"type":"compensate","target":"box"}`)
	foreigntest.Expect(t, draft.Problems, "needs_worker", 2, `"cancel"`)
	for node := range draft.Model.AllNodes() {
		if node.ID == "h" || node.ID == "b" {
			t.Errorf("%q is still a node", node.ID)
		}
	}
	if errors := foreigntest.Errors(draft); len(errors) > 0 {
		t.Errorf("%+v", errors)
	}
}

func TestAnHTTPHandlerBecomesARequest(t *testing.T) {
	draft := read(t,
		process(requestTask(`id="a"`, "POST")+requestTask(`id="h" isForCompensation="true"`, "DELETE")+compensated, "s a e"))
	undo := draft.Model.Nodes[2].Undo
	if errors := foreigntest.Errors(draft); len(errors) > 0 || undo.Method+undo.Path != "DELETE/orders" {
		t.Errorf("got %+v and %+v", undo, errors)
	}
}

func TestCompensationWithNothingToDoPassesThrough(t *testing.T) {
	throw := `<endEvent id="t"><compensateEventDefinition/></endEvent>`
	file := process(`<userTask id="a"/><manualTask id="h" isForCompensation="true"/>`+compensated+throw, "s a t")
	foreigntest.Start(t, nil, file).Finish("a", nil).Expect("completed")
}

func TestCompensationThatCannotRunIsOneError(t *testing.T) {
	second := `<boundaryEvent id="c" attachedToRef="a"><compensateEventDefinition/></boundaryEvent>` +
		`<association sourceRef="h" targetRef="c"/>`
	repeating := `<serviceTask id="h" isForCompensation="true">` + times("2", "") + `</serviceTask>`
	for words, elements := range map[string]string{
		"only for a service task": `<userTask id="a"/>` + handler,
		"by another service task": booking + `<userTask id="h" isForCompensation="true"/>`,
		"only of another":         booking + requestTask(`id="h" isForCompensation="true"`, "DELETE"),
		"cannot repeat":           booking + repeating,
		"keep one":                booking + handler + second,
		"has no handler":          booking,
	} {
		errors := foreigntest.Errors(read(t, process(elements+compensated, "s a e")))
		foreigntest.Expect(t, errors, "unsupported", 2, words)
		if len(errors) > 1 {
			t.Errorf("%s has more than its one error: %+v", elements, errors)
		}
	}
}
