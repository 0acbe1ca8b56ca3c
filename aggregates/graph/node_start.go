package graph

import "github.com/flowledger/flowledger/model"

// Start is where a model or a scope begins.
type Start struct{ defaults }

var startType = nodeType{read: func(*model.Node) Spec { return &Start{} }}
