package graph

import "github.com/flowledger/flowledger/model"

// Error catches an error.
type Error struct {
	defaults
	// Code is empty to catch any.
	Code string
}

var errorType = nodeType{keys: "error", read: func(n *model.Node) Spec { return &Error{Code: n.Error} }, watches: true}

func (e *Error) catches(code string) bool { return e.Code == "" || e.Code == code }
