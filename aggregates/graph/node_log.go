package graph

import "github.com/flowledger/flowledger/model"

// Log records a text.
type Log struct {
	defaults
	Text model.Expression
}

var logType = nodeType{keys: "text", read: func(n *model.Node) Spec { return &Log{Text: n.Text} }}

func (l *Log) expressions(visit visitor) { visit.optional("text", l.Text) }

func (l *Log) check(s subject, _ *Node) {
	s.require("text", l.Text != "", "an expression for what to record")
}
