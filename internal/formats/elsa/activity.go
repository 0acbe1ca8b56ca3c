package elsa

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/flowledger/flowledger/internal/formats/foreign"
	"github.com/flowledger/flowledger/internal/formats/foreign/term"
	"github.com/flowledger/flowledger/model"
)

// body is the inside of the workflow or of a scope, being converted.
type body struct {
	*workflow
	*foreign.Body
	names *names
	// parent holds owner, the scope that this is the inside of. Both are nil at the top.
	parent *body
	owner  *model.Node
}

// activity is one of Elsa's and the node made of it.
type activity struct {
	*model.Node
	json *value
	// kind is its type without "Elsa.".
	kind string
	// inFlowchart is set if connections follow it; entered, if anything but a trigger leads to it.
	inFlowchart, entered bool
	// exit is the node that its lines leave from: itself, or the last helper after it. It is nil if none can.
	exit *model.Node
	// ports are the outcomes that it gives, or chooses among. Nil means Done alone.
	ports     []port
	portNames map[string]bool
	// anyPort is set if only the running activity knows its outcomes.
	anyPort bool
	// joinMode is that of a FlowJoin.
	joinMode string
	// keep makes the node with the id keeper store an output in a variable, and reports whether it can.
	keep   func(node *model.Node, output, variable string) bool
	keeper string
	err    error
}

type port struct {
	name      string
	condition model.Expression
	otherwise bool
}

// fail records why the activity cannot run. The first reason counts.
func (a *activity) fail(err error) { a.err = cmp.Or(a.err, err) }

func kindOf(v *value) string {
	if v.get("workflowDefinitionId").isString() {
		return "workflow"
	}
	kind, isElsas := strings.CutPrefix(v.get("type").text(), "Elsa.")
	if !isElsas {
		return ""
	}
	return kind
}

func canStart(v *value) bool {
	return v.get("canStartWorkflow").isTrue() || v.get("customProperties").get("canStartWorkflow").isTrue()
}

// converterOf gives nil for a kind that cannot run.
func converterOf(kind string) func(*body, *activity) {
	switch kind {
	case "Start":
		return (*body).pass
	case "FlowJoin":
		return (*body).flowJoin
	case "End", "Complete", "Finish", "Break":
		return (*body).end
	case "Fault":
		return (*body).fault
	case "WriteLine":
		return (*body).writeLine
	case "SetVariable", "SetOutput", "SetName", "Correlate":
		return (*body).set
	case "FlowDecision":
		return (*body).flowDecision
	case "FlowSwitch":
		return (*body).flowSwitch
	case "FlowFork":
		return (*body).flowFork
	case "Flowchart", "Sequence", "FlowNode":
		return (*body).container
	case "If", "Switch":
		return (*body).choose
	case "Parallel", "Fork":
		return (*body).parallel
	case "While":
		return (*body).while
	case "ForEach", "ParallelForEach":
		return (*body).forEach
	case "Delay", "Timer", "Cron", "StartAt", "Event":
		return (*body).wait
	case "RunTask":
		return (*body).runTask
	case "SendHttpRequest", "FlowSendHttpRequest":
		return (*body).sendRequest
	case "workflow":
		return (*body).callActivity
	case "ExecuteWorkflow", "DispatchWorkflow":
		return (*body).execute
	}
	return nil
}

// convert adds the nodes of an activity, of which only json and its place are set.
func (b *body) convert(a *activity) *activity {
	v := a.json
	a.kind = kindOf(v)
	name := v.get("name").text()
	a.Node = b.Add(model.Node{
		ID:          b.claim(v.get("id").text(), a.kind),
		Name:        cmp.Or(v.get("metadata").get("displayText").text(), name),
		Description: v.get("metadata").get("description").text(),
	}, v.line)
	a.exit = a.Node
	b.named[pascal(v.get("id").text())], b.named[pascal(name)] = a, a
	if convert := converterOf(a.kind); convert != nil {
		convert(b, a)
	} else {
		a.anyPort = true
		a.fail(fmt.Errorf("the activity type %.60q cannot run here; replace it with RunTask and a worker, or with an Event",
			v.get("type").text()))
	}
	if a.err != nil {
		b.Refuse(a.Node, a.err)
	}
	return a
}

// after adds a helper that a node leads to.
func (b *body) after(from *model.Node, role string, node model.Node) *model.Node {
	helper := b.Helper(from.ID, role, node)
	b.Link(from, helper)
	return helper
}

// fill runs an activity, which may be nil, after a node and ends there. A
// sequence or a flowchart needs no scope of its own for that.
func (b *body) fill(from *model.Node, v *value) {
	switch kind := kindOf(v); {
	case kind == "Flowchart":
		b.declareLocals(v)
		b.flowchart(from, v)
	case kind == "Sequence":
		b.declareLocals(v)
		b.sequence(from, v.get("activities").items()...)
	case v == nil:
		b.sequence(from)
	default:
		b.sequence(from, v)
	}
}

// declareLocals gives a container's variables to the scope that it fills.
func (b *body) declareLocals(container *value) {
	initial := b.variables(b.names, container)
	if b.parent == nil {
		b.setInitial(initial)
		return
	}
	for name, first := range initial {
		foreign.Assign(&b.owner.Locals, name, term.Constant(first))
	}
}

func (b *body) sequence(from *model.Node, activities ...*value) {
	if last := b.chain(from, activities); last != nil {
		b.after(last, "end", model.Node{Type: model.End})
	}
}

// chain runs activities in order, and gives the last node, or nil if no token gets past it.
func (b *body) chain(from *model.Node, activities []*value) *model.Node {
	for _, v := range activities {
		if from == nil {
			b.dropUnreached(v)
			continue
		}
		a := b.convert(&activity{json: v, entered: true})
		b.Link(from, a.Node)
		from = a.exit
	}
	return from
}

func (b *body) dropUnreached(v *value) {
	b.Warn(foreign.Dropped, "", v.line, "nothing leads to the activity %.60q, so it is dropped; connect it or remove it",
		cmp.Or(v.get("name").text(), v.get("id").text()))
}
