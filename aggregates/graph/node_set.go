package graph

import "github.com/flowledger/flowledger/model"

// Set assigns variables, and may rename the instance or give it another business key.
type Set struct {
	defaults
	Values                    map[string]model.Expression
	InstanceName, BusinessKey model.Expression
}

var setType = nodeType{
	keys: "values instanceName businessKey",
	read: func(n *model.Node) Spec {
		return &Set{Values: n.Values, InstanceName: n.InstanceName, BusinessKey: n.BusinessKey}
	},
}

func (s *Set) expressions(visit visitor) {
	visit.optional("instanceName", s.InstanceName)
	visit.optional("businessKey", s.BusinessKey)
	visit.named("values", s.Values)
}
