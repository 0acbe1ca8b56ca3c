package graph

import "github.com/flowledger/flowledger/model"

// Gateway only joins and splits.
type Gateway struct{ defaults }

var gatewayType = nodeType{read: func(*model.Node) Spec { return &Gateway{} }}
