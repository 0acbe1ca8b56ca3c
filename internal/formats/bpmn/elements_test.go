package bpmn_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/flowledger/flowledger/internal/formats/foreign/foreigntest"
	"github.com/flowledger/flowledger/model"
)

func extended(element, attributes, extensions string) string {
	return `<` + element + ` id="a" ` + attributes + `><extensionElements>` + extensions + `</extensionElements></` +
		element + `>`
}

func timer(kind, text string) string {
	return `<timerEventDefinition><` + kind + `>` + text + `</` + kind + `></timerEventDefinition>`
}

func catching(definition string) string {
	return `<intermediateCatchEvent id="a">` + definition + `</intermediateCatchEvent>`
}

func beside(definition string) string {
	return `<userTask id="a"/><boundaryEvent id="b" attachedToRef="a" cancelActivity="false">` + definition +
		`</boundaryEvent>`
}

func when(condition string) string {
	return `<task id="a"/><sequenceFlow sourceRef="a" targetRef="e"><conditionExpression>` + condition +
		`</conditionExpression></sequenceFlow>`
}

var mappings = []struct{ elements, node, keys string }{
	{
		`<manualTask id="a" name="Sign"><documentation>In ink</documentation></manualTask>`, "a",
		`{"type": "gateway", "name": "Sign", "description": "In ink"}`,
	},
	{
		`<userTask id="a" x:assignee="ana" x:candidateUsers="bo, ${more}" x:candidateGroups="sales" x:dueDate="P2D"/>`,
		"a",
		`{"assignee": "\"ana\"", "ifNobody": "admins", "deadline": {"after": "P2D"}, ` +
			`"candidate": [{"userIds": ["bo"], "groupIds": ["sales"]}, {"expression": "list(more)"}]}`,
	},
	{
		`<userTask id="a"><potentialOwner><resourceAssignmentExpression>` +
			`<formalExpression>user(ana), group( ${unit} ), legal team</formalExpression>` +
			`</resourceAssignmentExpression></potentialOwner></userTask>`,
		"a",
		`{"candidate": [{"userIds": ["ana"], "groupIds": ["legal team"]}, {"groupExpression": "list(unit)"}]}`,
	},
	{
		extended("userTask", `x:formKey="/leave"`,
			`<x:formProperty id="d" variable="days" type="long" required="true"/><x:formProperty id="shown" writable="false"/>`),
		"a",
		`{"form": {"url": "/leave", "key": "/leave", "fields": [{"name": "days", "type": "integer", "required": true}]}}`,
	},
	{
		extended("userTask", "", `<x:formProperty id="ok" type="enum" default="true">`+
			`<x:value id="true" name="Agree"/><x:value id="false" name="Refuse"/></x:formProperty>`+
			`<x:formProperty id="share" type="enum"><x:value id="50"/><x:value id="70"/></x:formProperty>`),
		"a",
		`{"form": {"fields": [{"name": "ok", "type": "choice", "default": true, "options": ` +
			`[{"value": true, "label": "Agree"}, {"value": false, "label": "Refuse"}]}, ` +
			`{"name": "share", "type": "choice", "options": ["50", "70"]}]}}`,
	},
	{
		extended("userTask", "", `<x:formProperty id="day" type="date" datePattern="dd/MM/yyyy" default="01/03/2026"/>`+
			`<x:formProperty id="at" type="date" datePattern="dd-MM-yyyy hh:mm"/>`),
		"a",
		`{"form": {"fields": [{"name": "day", "type": "date", "default": "2026-03-01", "datePattern": "dd/MM/yyyy"}, ` +
			`{"name": "at", "type": "datetime", "datePattern": "dd-MM-yyyy hh:mm"}]}}`,
	},
	{
		extended("userTask", "", `<x:formData><x:formField id="n" type="long" defaultValue="2"><x:validation>`+
			`<x:constraint name="required"/><x:constraint name="min" config="1"/></x:validation></x:formField>`+
			`<x:formField id="shown"><x:validation><x:constraint name="readonly"/></x:validation></x:formField></x:formData>`),
		"a",
		`{"form": {"fields": [{"name": "n", "type": "integer", "required": true, "default": 2, "min": 1}]}}`,
	},
	{`<serviceTask id="a" x:class="c" x:type="external" x:topic="pay"/>`, "a", `{"type": "service", "job": "pay"}`},
	{`<sendTask id="a" x:class="c" x:delegateExpression="#{ mailer }"/>`, "a", `{"job": "mailer"}`},
	{
		`<scriptTask id="a" scriptFormat="groovy"><script>"${x}"</script></scriptTask>`, "a",
		`{"job": "a", "inputs": {"script": "\"\\\"${x}\\\"\"", "scriptFormat": "\"groovy\""}}`,
	},
	{
		extended("serviceTask", "",
			`<x:field name="to" expression="${who}"/><x:failedJobRetryTimeCycle>R5/PT1M</x:failedJobRetryTimeCycle>`),
		"a",
		`{"inputs": {"to": "who"}, "attempts": 5, "backoff": "PT1M"}`,
	},
	{`<receiveTask id="a"/>`, "a", `{"type": "message", "message": "a"}`},
	{
		catching(`<signalEventDefinition signalRef="alarm"/>`), "a",
		`{"type": "message", "message": "alarm", "keep": false}`,
	},
	{catching(timer("timeDuration", "${wait}")), "a", `{"at": "wait"}`},
	{catching(timer("timeCycle", "R3/PT1H")), "a", `{"after": "PT1H"}`},
	{catching(timer("timeDate", "2030-01-31T09:00:00+01:00")), "a", `{"at": "\"2030-01-31T08:00:00Z\""}`},
	{
		beside(timer("timeCycle", "R3/PT1H")), "b",
		`{"every": "PT1H", "times": 3, "attachedTo": "a", "interrupting": false}`,
	},
	{beside(timer("timeCycle", "0 0/5 9 ? * 2-6,1#2 *")), "b", `{"cron": "0 0/5 9 * * 1-5,0#2"}`},
	{
		`<serviceTask id="a"/><boundaryEvent id="b" attachedToRef="a"><errorEventDefinition errorRef="E:42"/>` +
			`</boundaryEvent>`,
		"b",
		`{"type": "error", "error": "E:42"}`,
	},
	{
		extended("callActivity", `calledElement="q"`,
			`<x:in source="a b" target="c"/><x:out sourceExpression="${n + 1}" target="m"/>`),
		"a",
		`{"definitionId": "q", "version": "published", "inputs": {"c": "$env[\"a b\"]"}, "outputs": {"m": "number(n) + 1"}}`,
	},
	{
		`<userTask id="a"><multiInstanceLoopCharacteristics isSequential="true" x:collection="people" ` +
			`x:elementVariable="who"/></userTask>`,
		"a",
		`{"each": {"over": "people", "as": "who", "index": "loopCounter", "sequential": true, "reread": true}}`,
	},
	{
		`<subProcess id="a"><dataObject name="n" itemSubjectRef="xsd:long"><extensionElements><x:value>4</x:value>` +
			`</extensionElements></dataObject></subProcess>`,
		"a",
		`{"locals": {"n": "4"}}`,
	},
	{
		extended("serviceTask", "", `<x:inputOutput><x:inputParameter name="m"><x:map>`+
			`<x:entry key="k">${v}</x:entry></x:map></x:inputParameter></x:inputOutput>`),
		"a",
		`{"inputs": {"m": "{\"k\": v}"}}`,
	},
}

func TestElementsBecomeNodesOfTheSameMeaning(t *testing.T) {
	for _, c := range mappings {
		draft := read(t, process(c.elements, "s a e"))
		if errors := foreigntest.Errors(draft); len(errors) > 0 {
			t.Errorf("%s: %+v", c.elements, errors)
		}
		foreigntest.ExpectNode(t, draft, c.node, c.keys)
	}
}

var refusals = []struct{ elements, code, words string }{
	{`<adHocSubProcess id="a"/>`, "unsupported", "adHocSubProcess"},
	{`<transaction id="a"/>`, "unsupported", "transaction"},
	{`<complexGateway id="a"/>`, "unsupported", "complexGateway"},
	{`<task id="a" isForCompensation="true"/>`, "unsupported", "compensation"},
	{`<callActivity id="a" calledElement="${which}"/>`, "unsupported", "run time"},
	{`<intermediateThrowEvent id="a"><linkEventDefinition name="far"/></intermediateThrowEvent>`, "unsupported", "far"},
	{
		catching(`<conditionalEventDefinition><condition>${a.b(1)}</condition></conditionalEventDefinition>`),
		"unsupported",
		"b()",
	},
	{`<callActivity id="a" x:caseRef="claim"/>`, "unsupported", "CMMN"},
	{catching(`<signalEventDefinition/><messageEventDefinition/>`), "unsupported", "multiple"},
	{catching(`<timerEventDefinition/>`), "unsupported", "when it fires"},
	{catching(timer("timeDuration", "soon")), "bad_duration", "soon"},
	{catching(timer("timeDate", "soon")), "bad_expression", "not a date"},
	{
		`<intermediateThrowEvent id="a"><messageEventDefinition x:messageExpression="${"/></intermediateThrowEvent>`,
		"bad_expression", "message name",
	},
	{beside(`<compensateEventDefinition/>`), "unsupported", "compensate"},
	{beside(timer("timeCycle", "R0/PT1H")), "unsupported", "never fires"},
	{when(`${authenticatedUserId == 'a'}`), "unsupported", "authenticatedUserId"},
	{when(`${a &lt;}`), "bad_expression", "expected a value"},
	{when(`${a} and ${b}`), "bad_expression", "true or false"},
	{when(`amount &gt; 3`), "bad_expression", "not JUEL"},
	{`<userTask id="a" x:assignee="${boss"/>`, "bad_expression", "assignee"},
	{`<task id="a"/><sequenceFlow sourceRef="a" targetRef="gone"/>`, "unknown_node", "gone"},
	{`<parallelGateway id="a"/><task id="never"/>` + flows("never a"), "unsupported", "no token can reach"},
}

func TestWhatCannotRunIsAnErrorWithItsLine(t *testing.T) {
	for _, c := range refusals {
		errors := foreigntest.Errors(read(t, process(c.elements, "s a e")))
		foreigntest.Expect(t, errors, c.code, 2, c.words)
		if len(errors) > 1 {
			t.Errorf("%s has more than its one error: %+v", c.elements, errors)
		}
	}
}

func TestWhatIsDroppedOrAssumedIsAWarning(t *testing.T) {
	for _, c := range []struct{ elements, code, words string }{
		{extended("task", `x:async="true"`, ""), "dropped", "async"},
		{extended("task", "", `<x:executionListener event="end" class="c"/>`), "dropped", "with whatever it sets"},
		{when(`${order.isBig()}`), "assumed", "isBig"},
		{`<task id="a"/><userTask id="island"/>`, "dropped", "island"},
		{extended("userTask", "", `<x:formProperty id="p" type="month"/>`), "dropped", `the type "month"`},
		{extended("userTask", "", `<x:formProperty id="p" writable="false" default="1"/>`), "dropped", "the default"},
		{`<serviceTask id="a" x:class="com.example.Pay"/>`, "needs_worker", "com.example.Pay"},
		{extended("serviceTask", "", `<x:field name="to" expression="${a.b()}"/>`), "assumed", "as it is written"},
		{catching(timer("timeDate", "2030-01-31T09:00:00")), "assumed", "UTC"},
		{catching(`<messageEventDefinition/>`), "assumed", "names no message"},
	} {
		draft := read(t, process(c.elements, "s a e"))
		foreigntest.Expect(t, draft.Problems, c.code, 2, c.words)
		if errors := foreigntest.Errors(draft); len(errors) > 0 {
			t.Errorf("%s: %+v", c.elements, errors)
		}
	}
}

func TestOnlyAFormKeyThatIsAWebAddressBecomesALink(t *testing.T) {
	for key, kept := range map[string]bool{
		"https://hr.example/leave?id={instanceId}": true, "HTTP://hr.example": true, "forms/请假.html": true,
		"embedded:app:leave.html": false, "javascript:alert(1)": false, "java&#9;script:alert(1)": false,
		"100%": false, "${form}": false, "/forms/#{kind}": false,
	} {
		draft := read(t, process(`<userTask id="a" x:formKey="`+key+`"/>`, "s a e"))
		linked := slices.ContainsFunc(draft.Model.Nodes,
			func(n model.Node) bool { return n.Form != nil && n.Form.URL == key })
		if linked != kept || len(foreigntest.Errors(draft)) > 0 {
			t.Errorf("%s gave %+v", key, draft)
		}
	}
}

func TestFurtherStartEventsAreTriggersWithNodesOfTheirOwn(t *testing.T) {
	source := process(
		`<startEvent id="m"><messageEventDefinition messageRef="ref"/></startEvent><startEvent id="t">`+
			timer("timeCycle", "R2/P1D")+`</startEvent>`,
		"s e", "m e", "t e")
	draft := read(t,
		strings.Replace(source, "<process", `<message id="ref" name="order"/><process x:candidateStarterGroups="sales"`, 1))
	want := []model.Trigger{{Message: "order", Node: "m"}, {Every: "P1D", Times: 2, Node: "t"}}
	if !reflect.DeepEqual(draft.Model.Triggers, want) || draft.Model.Starters[0].GroupIDs[0] != "sales" ||
		len(draft.Problems) > 0 {
		t.Errorf("got %+v", draft)
	}
}
