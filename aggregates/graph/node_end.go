package graph

import "github.com/flowledger/flowledger/model"

// End ends its token.
type End struct {
	defaults
	Terminate bool
	Outcome   model.Outcome
	// Error is the code that it throws, if it does.
	Error string
}

var endType = nodeType{
	keys: "terminate outcome error",
	read: func(n *model.Node) Spec { return &End{Terminate: n.Terminate, Outcome: n.Outcome, Error: n.Error} },
}

func (e *End) check(s subject, _ *Node) {
	if e.Error != "" && (e.Terminate || e.Outcome != "") {
		s.warn("unused_key",
			`an end that throws an error neither terminates nor gives an outcome; remove "error" or the others`)
	}
}

// endsBody reports whether the node ends every token of its scope.
func (n *Node) endsBody() bool {
	end, isEnd := n.Spec.(*End)
	return isEnd && (end.Terminate || end.Error != "")
}
