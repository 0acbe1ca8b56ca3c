package graph

import "github.com/flowledger/flowledger/model"

// Message waits for a message.
type Message struct {
	defaults
	Name     string
	NameFrom model.Expression
	// Keeps is false for a signal, which hears only what comes while it waits.
	Keeps bool
}

var messageType = nodeType{
	keys: "message messageFrom keep",
	read: func(n *model.Node) Spec {
		return &Message{Name: n.Message, NameFrom: n.MessageFrom, Keeps: unlessFalse(n.Keep)}
	},
	watches: true,
	setsOff: waits,
}

func (m *Message) check(s subject, _ *Node) { s.messageName(m.Name, m.NameFrom) }

func (m *Message) expressions(visit visitor) { visit.optional("messageFrom", m.NameFrom) }

func (s subject) messageName(name string, from model.Expression) {
	if from == "" {
		s.require("message", name != "", "the message's name")
	} else {
		s.exactlyOne([]string{"message", "messageFrom"}, name != "", true)
	}
}

// Awaits is the name of the message that the node waits for, or empty if it has no fixed one.
func (n *Node) Awaits() string {
	if message, isMessage := n.Spec.(*Message); isMessage {
		return message.Name
	}
	return ""
}
