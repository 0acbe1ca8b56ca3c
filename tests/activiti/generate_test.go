package activiti_test

import (
	"fmt"
	"html"
	"math/rand/v2"
	"strings"
)

// drawing is a process being made up of nested blocks, each with one way in and one way out.
type drawing struct {
	dice  *rand.Rand
	count int
	// wide adds what the engines do not all run alike.
	wide         bool
	declarations strings.Builder
	body         *strings.Builder
}

// block is the ids of a block's first and last elements.
type block struct{ first, last string }

func generate(seed uint64, wide bool) string {
	d := &drawing{dice: rand.New(rand.NewPCG(seed, 0)), body: &strings.Builder{}, wide: wide}
	d.chain(d.add("startEvent", "", ""), d.block(3), d.block(3), d.add("endEvent", "", ""))
	// Activiti's parser passes over an element that follows another with no space between them.
	return strings.ReplaceAll(`<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"`+
		` xmlns:a="http://activiti.org/bpmn" `+
		`targetNamespace="t"><error id="failed" errorCode="FAILED"/>`+d.declarations.String()+
		"\n<process id=\"p\">\n"+d.body.String()+"</process>"+d.callee()+"</definitions>", "><", ">\n<")
}

func (d *drawing) name(prefix string) string {
	d.count++
	return fmt.Sprint(prefix, d.count)
}

func (d *drawing) add(kind, attributes, inside string) block {
	return d.addAs(d.name(kind), kind, attributes, inside)
}

func (d *drawing) addAs(id, kind, attributes, inside string) block {
	fmt.Fprintf(d.body, "<%s id=%q %s>%s</%[1]s>\n", kind, id, attributes, inside)
	return block{id, id}
}

func (d *drawing) flow(id string, from, to block, condition string) {
	if condition != "" {
		condition = "<conditionExpression>${" + html.EscapeString(condition) + "}</conditionExpression>"
	}
	d.addAs(id, "sequenceFlow", fmt.Sprintf("sourceRef=%q targetRef=%q", from.last, to.first), condition)
}

func (d *drawing) chain(blocks ...block) block {
	for i := 1; i < len(blocks); i++ {
		d.flow(d.name("flow"), blocks[i-1], blocks[i], "")
	}
	return block{blocks[0].first, blocks[len(blocks)-1].last}
}

func (d *drawing) block(depth int) block {
	if d.wide && d.dice.IntN(4) == 0 {
		return pick(d.dice, d.call, d.repeatedScope, d.async, d.nagged, d.listening)(max(depth-1, 0))
	}
	if depth == 0 {
		return pick(d.dice, d.task, d.task, d.task, d.countersign, d.service, d.catch)()
	}
	return pick(d.dice, d.sequence, d.decision, d.decision, d.parallel, d.loop, d.subProcess, d.watched, d.risky, d.race,
		func(int) block { return d.block(0) })(depth - 1)
}

func (d *drawing) sequence(depth int) block { return d.chain(d.block(depth), d.block(depth)) }

func (d *drawing) task() block {
	people := pick(d.dice, `a:assignee="ana"`, `a:assignee="${boss}"`, `a:assignee="${starter}"`,
		`a:candidateUsers="ana, bo"`, `a:candidateGroups="legal,${team}"`, `a:candidateUsers="${signers}"`,
		`a:assignee="${kind.toLowerCase()}-desk" a:candidateGroups="hr"`)
	listener := pick(d.dice, "", "", `<extensionElements><a:executionListener event="end" `+
		`expression="${execution.setVariable('count', count + 1)}"/></extensionElements>`)
	return d.add("userTask", people, listener)
}

func (d *drawing) countersign() block {
	until := pick(d.dice, "", "nrOfCompletedInstances/nrOfInstances >= 0.6", "nrOfActiveInstances == 1",
		"nrOfCompletedInstances == 1", d.name("veto")+" == true")
	if until != "" {
		until = "<completionCondition>${" + html.EscapeString(until) + "}</completionCondition>"
	}
	return d.add("userTask", `a:assignee="${who}"`, fmt.Sprintf(`<multiInstanceLoopCharacteristics isSequential="%t" `+
		`a:collection="%s" a:elementVariable="who">%s</multiInstanceLoopCharacteristics>`,
		d.dice.IntN(2) == 0, pick(d.dice, "signers", "${signers}"), until))
}

func (d *drawing) service() block {
	return d.add("serviceTask", `a:delegateExpression="${worker}"`, "")
}

// timer is never due together with another, since the order would then be open.
func (d *drawing) timer() string {
	return fmt.Sprintf("<timerEventDefinition><timeDuration>PT%dS</timeDuration></timerEventDefinition>",
		3600+d.dice.IntN(100_000))
}

func (d *drawing) message() string {
	name := d.name("message")
	fmt.Fprintf(&d.declarations, "<message id=%q name=%[1]q/>", name)
	return fmt.Sprintf("<messageEventDefinition messageRef=%q/>", name)
}

func (d *drawing) catch() block {
	return d.add("intermediateCatchEvent", "", pick(d.dice, d.timer, d.message)())
}

// condition reads what the task before it sets, or what the instance began with.
func (d *drawing) condition(own string) string {
	return pick(
		d.dice,
		own+"Passed",
		"!"+own+"Passed",
		own+"Said == 'true'",
		own+"Word eq 'back'",
		own+"Word.equals('on')",
		own+"Days > 2",
		"amount >= 100",
		"amount / 2 lt 50 && not empty signers",
		"signers.size() == 2",
		"signers.contains('bo')",
		"kind.equalsIgnoreCase('ink')",
		"kind.startsWith('p') || count > 0",
	)
}

func (d *drawing) decision(depth int) block {
	kind, otherwise, own := pick(d.dice, "exclusiveGateway", "inclusiveGateway"), d.name("flow"), d.name("v")
	split, join := d.add(kind, fmt.Sprintf("default=%q", otherwise), ""), d.add(kind, "", "")
	for range 2 {
		d.flow(d.name("flow"), split, d.chain(d.block(depth), join), d.condition(own))
	}
	d.flow(otherwise, split, d.chain(d.block(0), join), "")
	return block{d.chain(d.task(), split).first, join.last}
}

func (d *drawing) parallel(depth int) block {
	split, join := d.add("parallelGateway", "", ""), d.add("parallelGateway", "", "")
	d.chain(split, d.block(depth), join)
	return d.chain(split, d.block(depth), join)
}

func (d *drawing) merge() block { return d.add("exclusiveGateway", "", "") }

func (d *drawing) loop(depth int) block {
	again, after, variable := d.merge(), d.merge(), d.name("again")
	round := d.chain(again, d.block(depth), d.task(), d.merge())
	d.flow(d.name("flow"), round, again, variable)
	d.flow(d.name("flow"), round, after, "!"+variable)
	return block{again.first, after.last}
}

func (d *drawing) subProcess(depth int) block {
	return d.around(func() { d.chain(d.add("startEvent", "", ""), d.block(depth), d.add("endEvent", "", "")) })
}

func (d *drawing) around(draw func()) block {
	outer := d.body
	d.body = &strings.Builder{}
	draw()
	inside := d.body.String()
	d.body = outer
	return d.add("subProcess", "", "\n"+inside)
}

// watched puts a timer or a message on a task or a sub-process.
func (d *drawing) watched(depth int) block {
	host, after := pick(d.dice, d.task, func() block { return d.subProcess(depth) })(), d.merge()
	interrupts := d.dice.IntN(3) > 0
	event := d.add("boundaryEvent", fmt.Sprintf(`attachedToRef=%q cancelActivity="%t"`, host.first, interrupts),
		pick(d.dice, d.timer, d.message)())
	if interrupts {
		d.chain(event, d.task(), after)
	} else {
		d.chain(event, d.task(), d.add("endEvent", "", ""))
	}
	return d.chain(host, after)
}

// risky is a sub-process in which a service task may throw an error while other work is open.
func (d *drawing) risky(depth int) block {
	host := d.around(func() {
		start, split := d.add("startEvent", "", ""), d.add("parallelGateway", "", "")
		service := d.addAs(d.name("risky"), "serviceTask", `a:delegateExpression="${worker}"`, "")
		d.chain(start, split, d.task(), service, d.add("endEvent", "", ""))
		d.chain(split, d.block(depth), d.add("endEvent", "", ""))
	})
	after := d.merge()
	event := d.add("boundaryEvent", fmt.Sprintf("attachedToRef=%q", host.first),
		`<errorEventDefinition errorRef="failed"/>`)
	d.chain(event, d.task(), after)
	return d.chain(host, after)
}

func (d *drawing) race(depth int) block {
	split, after := d.add("eventBasedGateway", "", ""), d.merge()
	d.chain(split, d.add("intermediateCatchEvent", "", d.timer()), d.block(0), after)
	return d.chain(split, d.add("intermediateCatchEvent", "", d.message()), d.block(depth), after)
}
