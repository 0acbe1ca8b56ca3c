package bpmn_test

import (
	"strings"
	"testing"

	"github.com/flowledger/flowledger/internal/formats/foreign/foreigntest"
	"github.com/flowledger/flowledger/model"
)

func tasks(ids ...string) string {
	return `<userTask id="` + strings.Join(ids, `"/><userTask id="`) + `"/>`
}

func conditional(from, to, condition string) string {
	return `<sequenceFlow sourceRef="` + from + `" targetRef="` + to + `"><conditionExpression>` + condition +
		`</conditionExpression></sequenceFlow>`
}

func times(count, more string) string {
	return `<multiInstanceLoopCharacteristics><loopCardinality>` + count + `</loopCardinality>` + more +
		`</multiInstanceLoopCharacteristics>`
}

func TestATaskTakesEveryFlowThatHoldsAndElseItsDefault(t *testing.T) {
	file := process(
		`<userTask id="a" default="d"/><sequenceFlow id="d" sourceRef="a" targetRef="other"/>`+tasks("big", "huge", "other")+
			conditional("a", "big", "${n gt 10}")+conditional("a", "huge", "${n gt 100}"),
		"s a")
	foreigntest.Start(t, nil, file).Finish("a", model.Variables{"n": "500"}).Expect("running big huge")
	foreigntest.Start(t, nil, file).Finish("a", model.Variables{"n": 1}).Expect("running other").Finish("other", nil).
		Expect("completed")
}

func TestACompletionConditionEndsTheOtherRuns(t *testing.T) {
	half := `<completionCondition>${nrOfCompletedInstances / nrOfInstances >= 0.5}</completionCondition>`
	file := process(`<userTask id="a">`+times("${n}", half)+`</userTask>`, "s a e")
	foreigntest.Start(t, model.Variables{"n": 3}, file).Finish("a", nil).Expect("running a a").Finish("a", nil).
		Expect("completed")
	foreigntest.Start(t, model.Variables{"n": 0}, file).Expect("completed")
}

func TestAStandardLoopTestsAfterItsFirstRun(t *testing.T) {
	file := process(`<userTask id="a"><standardLoopCharacteristics><loopCondition>${again}</loopCondition>`+
		`</standardLoopCharacteristics></userTask>`, "s a e")
	foreigntest.Start(t, nil, file).Finish("a", model.Variables{"again": true}).
		Finish("a", model.Variables{"again": false}).Expect("completed")
}

func TestTerminateReachesAsFarAsItSays(t *testing.T) {
	for setting, want := range map[string]string{
		``:                                `running beside inner`,
		`x:terminateMultiInstance="true"`: `running after beside`,
		`x:terminateAll="true"`:           `completed`,
	} {
		inner := `<subProcess id="in"><startEvent id="s2"/>` + tasks("inner") +
			`<endEvent id="stop"><terminateEventDefinition ` + setting + `/></endEvent>` + flows("s2 inner stop") +
			`</subProcess>`
		file := process(`<subProcess id="out">`+times("2", "")+`<startEvent id="s1"/>`+inner+flows("s1 in")+
			`</subProcess>`+tasks("after", "beside"), "s out after", "s beside")
		foreigntest.Start(t, nil, file).Finish("inner", nil).Expect(want)
	}
}

func TestAnEventSubProcessInterruptsUnlessItSaysOtherwise(t *testing.T) {
	for interrupts, want := range map[string]string{"true": "running handle", "false": "running a handle"} {
		file := process(
			tasks("a")+`<subProcess id="on" triggeredByEvent="true"><startEvent id="m" isInterrupting="`+interrupts+`">
			<messageEventDefinition messageRef="halt"/></startEvent>`+tasks("handle")+flows("m handle")+`</subProcess>`,
			"s a e")
		foreigntest.Start(t, nil, file).Send("halt").Expect(want)
		foreigntest.Start(t, nil, file).Finish("a", nil).Expect("completed")
	}
}

func TestACallMapsVariablesAndCatchesItsChildsError(t *testing.T) {
	child := strings.Replace(process(`<endEvent id="bad"><errorEventDefinition errorRef="negative"/></endEvent>`+
		conditional("s", "e", "${x >= 0}")+conditional("s", "bad", "${x lt 0}")), `id="p"`, `id="child"`, 1)
	parent := process(extended("callActivity", `calledElement="child"`,
		`<x:in source="n" target="x"/><x:out sourceExpression="${x * 2}" target="twice"/>`)+
		`<boundaryEvent id="b" attachedToRef="a"><errorEventDefinition errorRef="negative"/></boundaryEvent>`+tasks("mend"),
		"s a e", "b mend")
	if got := foreigntest.Start(t, model.Variables{"n": 4}, child, parent).Expect("completed").
		Instance().Variables["twice"]; got != 8 {
		t.Errorf("twice is %v", got)
	}
	foreigntest.Start(t, model.Variables{"n": -1}, child, parent).Expect("running mend")
}

func TestASignalAndALinkCarryTheTokenOn(t *testing.T) {
	file := process(tasks("a", "heard")+`
		<intermediateThrowEvent id="jump"><linkEventDefinition name="L"/></intermediateThrowEvent>
		<intermediateCatchEvent id="land"><linkEventDefinition name="L"/></intermediateCatchEvent>
		<endEvent id="shout"><signalEventDefinition signalRef="go"/></endEvent>
		<intermediateCatchEvent id="listen"><signalEventDefinition signalRef="go"/>
		  </intermediateCatchEvent>`, "s a jump", "land shout", "s listen heard")
	foreigntest.Start(t, nil, file).Expect("running a").Finish("a", nil).Expect("running heard")
}

func TestTheInitiatorIsTheStarter(t *testing.T) {
	file := strings.Replace(process(`<userTask id="a" x:assignee="for-${who}"/>`, "s a e"), `id="s"`,
		`id="s" x:initiator="who"`, 1)
	if instance := foreigntest.Start(t, nil, file).Instance(); instance.Starter == "" ||
		instance.WorkItems[0].Assignee != "for-"+instance.Starter {
		t.Errorf("got %+v", instance)
	}
}

func TestASkipExpressionCountsOnlyWhenEnabled(t *testing.T) {
	file := process(`<userTask id="a" x:skipExpression="${true}"/>`, "s a e")
	foreigntest.Start(t, nil, file).Expect("running a")
	foreigntest.Start(t, model.Variables{"_ACTIVITI_SKIP_EXPRESSION_ENABLED": true}, file).Expect("completed")
}
