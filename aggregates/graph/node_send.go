package graph

import (
	"slices"

	"github.com/flowledger/flowledger/model"
)

// Send sends a message: to the instances with a business key, or without one to all.
type Send struct {
	defaults
	Message                  string
	MessageFrom, BusinessKey model.Expression
	InheritVariables, ToSelf bool
	Inputs                   map[string]model.Expression
}

var sendType = nodeType{
	keys: "message messageFrom businessKey inputs inheritVariables toSelf",
	read: func(n *model.Node) Spec {
		return &Send{
			Message: n.Message, MessageFrom: n.MessageFrom, BusinessKey: n.BusinessKey, Inputs: n.Inputs,
			InheritVariables: n.InheritVariables, ToSelf: n.ToSelf,
		}
	},
	setsOff: waits,
}

func (m *Send) expressions(visit visitor) {
	visit.optional("messageFrom", m.MessageFrom)
	visit.optional("businessKey", m.BusinessKey)
	visit.named("inputs", m.Inputs)
}

func (m *Send) check(s subject, _ *Node) {
	s.messageName(m.Message, m.MessageFrom)
	if m.ToSelf {
		s.exactlyOne([]string{"toSelf", "businessKey"}, true, m.BusinessKey != "")
		return
	}
	heard := func(trigger model.Trigger) bool { return trigger.Message == m.Message }
	if m.Message != "" && slices.ContainsFunc(s.v.g.Model.Triggers, heard) {
		s.warn("triggers_itself", "the message %.130q also triggers this definition, so each instance may start another; "+
			"see that a condition ends that, or rename one of them", m.Message)
	}
}
