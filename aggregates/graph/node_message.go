package graph

import "github.com/flowledger/flowledger/model"

// Message waits for a message.
type Message struct {
	defaults
	Name string
	// Keeps is false for a signal, which hears only what comes while it waits.
	Keeps bool
}

var messageType = nodeType{
	keys:    "message keep",
	read:    func(n *model.Node) Spec { return &Message{Name: n.Message, Keeps: unlessFalse(n.Keep)} },
	watches: true,
	setsOff: timersAndMessages,
}

func (m *Message) check(s subject, _ *Node) { s.require("message", m.Name != "", "the message's name") }

// Awaits is the name of the message that the node waits for, or empty if it is no message node.
func (n *Node) Awaits() string {
	if message, isMessage := n.Spec.(*Message); isMessage {
		return message.Name
	}
	return ""
}
