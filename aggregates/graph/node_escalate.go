package graph

import "github.com/flowledger/flowledger/model"

// Escalate tells the nearest Escalation node, if there is one, and goes on.
type Escalate struct {
	defaults
	Code string
}

var escalateType = nodeType{keys: "escalation", read: func(n *model.Node) Spec { return &Escalate{Code: n.Escalation} }}
