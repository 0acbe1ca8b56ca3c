package elsa

import (
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/flowledger/flowledger/internal/formats/foreign"
	"github.com/flowledger/flowledger/internal/formats/foreign/term"
	"github.com/flowledger/flowledger/model"
)

// callActivity converts a workflow that is used as an activity. Its inputs and
// outputs are camel-cased here, so their own spelling is not known.
func (b *body) callActivity(a *activity) {
	call := &model.Node{Type: model.Call, DefinitionID: a.json.get("workflowDefinitionId").text()}
	for _, v := range a.json.children {
		switch bound := b.binding(v); {
		case v.get("expression") != nil:
			if input := b.inputAs(a, v, model.TypeAny); input.Kind != term.Nil {
				foreign.Assign(&call.Inputs, pascal(v.key), input)
			}
		case bound != "":
			b.store(&call.Outputs, bound, childOutput(v.key))
		}
	}
	a.anyPort = a.inFlowchart
	a.keeper = b.place(a, call, a.inFlowchart)
	a.keep = func(call *model.Node, output, variable string) bool {
		foreign.Assign(&call.Outputs, variable, childOutput(output))
		return true
	}
}

func childOutput(name string) term.Term {
	name = pascal(name)
	_, size := utf8.DecodeRuneInString(name)
	return term.Coalesce(term.Variable(name), term.Variable(strings.ToLower(name[:size])+name[size:]))
}

func (b *body) execute(a *activity) {
	call := &model.Node{
		Type: model.Call, DefinitionID: b.required(a, "workflowDefinitionId"),
		Version: model.Pin{Published: true},
	}
	b.childInputs(a, call)
	if b.input(a, "correlationId").Kind != term.Nil {
		b.Warn(foreign.Dropped, a.ID, a.json.line, "the correlationId is dropped; a child has the business key of its caller")
	}
	waits := strings.EqualFold(b.fixed(a, "waitForCompletion"), "true")
	if !waits {
		call.Wait = new(false)
	}
	result := term.Object(term.Entry("output", term.Builtin(term.Unknown, "childOutputs")))
	if bound := b.binding(a.json.get("result")); bound != "" && waits {
		b.store(&call.Outputs, bound, result)
	} else if bound != "" {
		b.Warn(foreign.Dropped, a.ID, a.json.line, "the result is not set, since the child is not waited for")
	}
	a.keeper = b.place(a, call, !waits)
	a.keep = func(call *model.Node, output, variable string) bool {
		foreign.Assign(&call.Outputs, variable, result)
		return waits && output == "Result"
	}
}

// childInputs spreads the one object that ExecuteWorkflow passes on.
func (b *body) childInputs(a *activity, call *model.Node) {
	input := b.inputAs(a, a.json.get("input"), model.TypeObject)
	members, known := input.Members()
	if !known && input.Kind != term.Nil {
		a.fail(errors.New(
			"the names in its input are not known until it runs; write the input as an object, like {Name: getName()}",
		))
	}
	for name, member := range members {
		foreign.Assign(&call.Inputs, name, member)
	}
}

// place puts a call where its activity stands, and gives its id.
// If the child's outcome must not count, a scope around the call swallows it.
func (b *body) place(a *activity, call *model.Node, bare bool) string {
	if bare {
		call.ID, call.Name, call.Description = a.ID, a.Name, a.Description
		*a.Node = *call
		return a.ID
	}
	b.scope(a, func(inner *body, start *model.Node) {
		call.Name = a.Name
		call = inner.Helper(a.ID, "call", *call)
		inner.Link(start, call)
		inner.sequence(call)
	})
	return call.ID
}
