package activiti_test

import (
	"fmt"
	"strings"
)

// callee is the process that calls lead to, or nothing if there are none.
func (d *drawing) callee() string {
	if !strings.Contains(d.body.String(), "callActivity") {
		return ""
	}
	d.body = &strings.Builder{}
	d.chain(d.add("startEvent", "", ""), d.ownedTask(), d.ownedTask(), d.add("endEvent", "", ""))
	return `<process id="callee">` + d.body.String() + "</process>"
}

// ownedTask has another assignee in each run and each child, so that a step can tell them apart.
func (d *drawing) ownedTask() block { return d.add("userTask", `a:assignee="${owner}"`, "") }

func (d *drawing) forEachSigner(as string) string {
	return fmt.Sprintf(`<multiInstanceLoopCharacteristics isSequential="%t" a:collection="signers" a:elementVariable=%q/>`,
		d.dice.IntN(2) == 0, as)
}

func (d *drawing) call(int) block {
	owner, repetition := d.name("desk"), ""
	if d.dice.IntN(2) == 0 {
		owner, repetition = owner+"-${who}", d.forEachSigner("who")
	}
	return d.add("callActivity", `calledElement="callee"`, fmt.Sprintf(`<extensionElements><a:in sourceExpression=%q `+
		`target="owner"/><a:out source="owner" target="answered"/></extensionElements>%s`, owner, repetition))
}

// repeatedScope has a fork and a countersign in each run.
func (d *drawing) repeatedScope(int) block {
	return d.around(func() {
		d.body.WriteString(d.forEachSigner("owner"))
		split, join := d.add("parallelGateway", "", ""), d.add("parallelGateway", "", "")
		d.chain(d.add("startEvent", "", ""), d.ownedTask(), split, d.ownedTask(), join, d.add("endEvent", "", ""))
		d.chain(split, d.add("userTask", `a:assignee="${owner}-${who}"`, d.forEachSigner("who")), join)
	})
}

func (d *drawing) async(int) block {
	return d.chain(d.task(), pick(d.dice,
		func() block { return d.add("serviceTask", `a:async="true" a:delegateExpression="${worker}"`, "") },
		func() block { return d.add("userTask", `a:async="true" a:assignee="ana"`, "") })())
}

// nagged is a countersign or a task with a timer that fires three times beside it.
func (d *drawing) nagged(int) block {
	host := pick(d.dice, d.task, d.countersign)()
	event := d.add("boundaryEvent", fmt.Sprintf(`attachedToRef=%q cancelActivity="false"`, host.first), fmt.Sprintf(
		"<timerEventDefinition><timeCycle>R3/PT%dS</timeCycle></timerEventDefinition>", 3600+d.dice.IntN(9000)))
	d.chain(event, d.add("userTask", `a:assignee="nag"`, ""), d.add("endEvent", "", ""))
	return host
}

// listening is a sub-process with an event sub-process in it.
func (d *drawing) listening(depth int) block {
	return d.around(func() {
		d.chain(d.add("startEvent", "", ""), d.task(), d.block(depth), d.add("endEvent", "", ""))
		outer := d.body
		d.body = &strings.Builder{}
		start := d.add("startEvent", fmt.Sprintf(`isInterrupting="%t"`, d.dice.IntN(2) == 0), d.message())
		d.chain(start, d.task(), d.add("endEvent", "", ""))
		inside := d.body.String()
		d.body = outer
		d.add("subProcess", `triggeredByEvent="true"`, inside)
	})
}
