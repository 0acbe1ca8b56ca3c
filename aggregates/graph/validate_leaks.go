package graph

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/flowledger/flowledger/aggregates/expression"
	"github.com/flowledger/flowledger/model"
)

// checkLeaks warns wherever the model itself copies a restricted value to where more people see it.
func (v *validator) checkLeaks() {
	g := v.g
	if g.audiences == nil {
		return
	}
	restricted := slices.Sorted(maps.Keys(g.audiences))
	// target is the variable that gets the value, or empty for a place that all readers see.
	check := func(s subject, what, target string, from Derivation, table string) {
		for _, name := range restricted {
			if g.draws(from, name, table) && !g.keepsSecret(target, name) {
				s.warn("leaks_field", "%s shows %.130q to people outside its visibleTo; leave that field out of it, "+
					"or keep the result to the same people", what, name)
			}
		}
	}
	check(v.atKey("title"), "the title", "", g.Derivation(nil, g.Model.Title), "")
	inputs := 0
	g.eachDeclaration(func(n *Node, field *model.Field) {
		s := v.atKey(fmt.Sprintf("inputs[%d]", inputs))
		inputs++
		if n != nil {
			s = v.atNode(n.written)
		}
		withColumns(field, func(name string, part *model.Field) {
			table := field.Name
			if part == field {
				table = ""
			}
			if part.Value != "" {
				check(s, fmt.Sprintf("the computed field %.130q", name), name, g.Derivation(n, part.Value), table)
			}
		})
	})
	for _, n := range g.Nodes {
		s := v.atNode(n.written)
		assignments := func(under string, sources map[string]model.Expression) {
			visitor(func(key string, source model.Expression) {
				check(s, key, strings.TrimPrefix(key, under+"."), g.Derivation(n, source), "")
			}).named(under, sources)
		}
		switch spec := n.Spec.(type) {
		case *Set:
			check(s, "instanceName", "", g.Derivation(n, spec.InstanceName), "")
			check(s, "businessKey", "", g.Derivation(n, spec.BusinessKey), "")
			assignments("values", spec.Values)
		case *HTTP:
			assignments("outputs", spec.Outputs)
			if spec.Undo != nil {
				assignments("undo.outputs", spec.Undo.Outputs)
			}
		case *Send:
			if spec.InheritVariables {
				check(s, "inheritVariables", "", Copy(expression.AnyVariable), "")
			}
			spec.expressions(func(key string, source model.Expression) { check(s, key, "", g.Derivation(n, source), "") })
		}
	}
}

// draws reports whether a value is made from a restricted field or column. Within a table, it sees its row.
func (g *Graph) draws(from Derivation, restricted, withinTable string) bool {
	field, column := SplitColumn(restricted)
	if column == "" {
		return from.Reads(field)
	}
	return field == withinTable && from.Reads(column) || from.Reads(field) && (from.AsIs || from.Mentions(column))
}

// keepsSecret reports whether all who see a variable or a column may also see a restricted one.
func (g *Graph) keepsSecret(target, restricted string) bool {
	allowed := slices.Clone(g.audiences[restricted])
	if start := g.Top.Start; start != nil && (slices.Contains(allowed, start.ID) || slices.Contains(allowed, Filler)) {
		allowed = append(allowed, start.ID, Filler)
	}
	within := func(name string) bool {
		nodes, limited := g.audiences[name]
		return limited && !slices.ContainsFunc(nodes, func(node string) bool { return !slices.Contains(allowed, node) })
	}
	table, _ := SplitColumn(target)
	return within(target) || within(table)
}
