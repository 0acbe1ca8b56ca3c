package graph

import (
	"maps"
	"slices"

	"github.com/flowledger/flowledger/model"
)

// visitor is given each expression with the key under which it stands.
type visitor func(key string, source model.Expression)

func eachExpression(n *model.Node, visit visitor) {
	visit.optional("assignee", n.Assignee)
	visit.optional("instanceName", n.InstanceName)
	visit.optional("businessKey", n.BusinessKey)
	visit.optional("at", n.At)
	visit.optional("text", n.Text)
	visit.rules("candidate", n.Candidate)
	visit.rules("cc", n.CC)
	visit.named("values", n.Values)
	visit.named("inputs", n.Inputs)
	visit.named("outputs", n.Outputs)
	visit.named("locals", n.Locals)
	if n.Deadline != nil {
		visit.optional("deadline.at", n.Deadline.At)
		visit.rules("deadline.to", n.Deadline.To)
	}
	if n.Each != nil {
		visit.optional("each.over", n.Each.Over)
		visit.optional("each.while", n.Each.While)
		visit.optional("each.until", n.Each.Until)
	}
}

func (visit visitor) optional(key string, source model.Expression) {
	if source != "" {
		visit(key, source)
	}
}

func (visit visitor) named(key string, sources map[string]model.Expression) {
	if len(sources) == 0 {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		visit(key+"."+name, sources[name])
	}
}

func (visit visitor) rules(key string, rules model.Rules) {
	for _, rule := range rules {
		visit.optional(key+".expression", rule.Expression)
		visit.optional(key+".groupExpression", rule.GroupExpression)
		visit.optional(key+".when", rule.When)
		visit.rules(key+".from", rule.From)
	}
}
