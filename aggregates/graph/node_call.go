package graph

import "github.com/flowledger/flowledger/model"

// Call runs another definition as a child instance.
type Call struct {
	DefinitionID                      string
	Version                           model.Pin
	Inputs, Outputs                   map[string]model.Expression
	InheritVariables, ReturnVariables bool
	// Waits is false if the caller goes on once the child has started.
	Waits bool
}

var callType = nodeType{
	keys: "definitionId version inputs outputs inheritVariables returnVariables wait",
	read: func(n *model.Node) Spec {
		return &Call{
			DefinitionID: n.DefinitionID, Version: n.Version, Inputs: n.Inputs, Outputs: n.Outputs,
			InheritVariables: n.InheritVariables, ReturnVariables: n.ReturnVariables, Waits: unlessFalse(n.Wait),
		}
	},
	repeats: true,
	setsOff: allWatchers,
}

func (c *Call) expressions(visit visitor) {
	visit.named("inputs", c.Inputs)
	visit.named("outputs", c.Outputs)
}

func (c *Call) check(s subject, _ *Node) {
	s.require("definitionId", c.DefinitionID != "", "the id of the definition to call")
	if c.DefinitionID != "" {
		s.id("definitionId", c.DefinitionID)
	}
	s.notNegative("version", c.Version.Number)
	if c.Version.Published && c.DefinitionID != "" && c.DefinitionID == s.v.g.Model.ID {
		s.warn("calls_itself", "it calls the published version of its own definition, so each instance may start more; "+
			"see that a condition ends that, or call another definition")
	}
	if !c.Waits && len(c.Outputs) > 0 {
		s.warn("unused_key", `"outputs" has no effect on a call that does not wait; remove it, or "wait"`)
	}
}

// gives holds for any outcome, since the callee's ends are not known here.
func (*Call) gives(*Node, model.Outcome) bool { return true }

func (n *Node) waitsForChild() bool {
	call, isCall := n.Spec.(*Call)
	return isCall && call.Waits
}
