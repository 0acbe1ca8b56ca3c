package graph

import "github.com/flowledger/flowledger/model"

// Escalation catches what an Escalate node raises.
type Escalation struct {
	defaults
	// Code is empty to catch any.
	Code string
}

var escalationType = nodeType{
	keys:    "escalation",
	read:    func(n *model.Node) Spec { return &Escalation{Code: n.Escalation} },
	watches: true,
}
