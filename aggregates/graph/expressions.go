package graph

import (
	"maps"
	"slices"

	"github.com/flowledger/flowledger/model"
)

// visitor is given each expression with the key under which it stands.
type visitor func(key string, source model.Expression)

func (visit visitor) each(each *model.Each) {
	if each != nil {
		visit.optional("each.over", each.Over)
		visit.optional("each.while", each.While)
		visit.optional("each.until", each.Until)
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
