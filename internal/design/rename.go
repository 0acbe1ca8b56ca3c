package design

import (
	"cmp"
	"reflect"

	"github.com/flowledger/flowledger/aggregates/expression"
	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/model"
)

// Use is a place where a field is read or set: a Step, a Line, a Field of a Form, or a Key of the model itself.
type Use struct {
	Step, Line string
	Form       Form
	Field      string
	// Key is "title", "checks", "starters", "outputs" or "variables".
	Key string
}

// renaming follows a variable's name, or with a table a column's, through a model, and notes where it finds it.
type renaming struct {
	table, old, name string
	uses             []Use
}

func (r *renaming) model(m *model.Model) {
	r.expressions(Use{Key: "title"}, &m.Title)
	r.expressions(Use{Key: "starters"}, &m.Starters)
	r.checks(Use{Key: "checks"}, m.Checks)
	renameKey(r, Use{Key: "variables"}, m.Variables)
	for i := range m.Outputs {
		r.word(Use{Key: "outputs"}, &m.Outputs[i].Name)
	}
	for _, declared := range declarations(m) {
		r.field(m, declared)
	}
	r.graph(m.Nodes, m.Lines)
}

// field minds that a column's expressions see the row's other columns before any variable.
func (r *renaming) field(m *model.Model, declared declaration) {
	at, field := Use{Form: declared.form, Field: declared.field.Name}, declared.field
	isColumn := declared.form.Table != "" && indexOf(declared.form.Fields(m), r.old) >= 0
	for _, source := range []*model.Expression{&field.When, &field.Value} {
		if isColumn && declared.form.Table == r.table {
			r.note(at, source, expression.RenameVariable(*source, r.old, r.name))
		}
		if !isColumn || r.table != "" {
			r.expressions(at, source)
		}
	}
}

func (r *renaming) graph(nodes []model.Node, lines []model.Line) {
	for i := range nodes {
		r.node(&nodes[i])
	}
	for i := range lines {
		r.expressions(Use{Line: graph.LineID(&lines[i])}, &lines[i].Condition)
	}
}

func (r *renaming) node(node *model.Node) {
	at, variable := Use{Step: node.ID}, cmp.Or(r.table, r.old)
	_, isLocal := node.Locals[variable]
	if node.Each != nil && (node.Each.As == variable || node.Each.Index == variable) {
		r.expressions(at, &node.Each.Over)
		return
	}
	// A call's outputs read the child's variables. The rest are walked on their own.
	own := *node
	if node.Type == model.Call {
		node.Outputs = nil
	}
	node.Form, node.Nodes, node.Lines = nil, nil, nil
	r.expressions(at, node)
	node.Outputs, node.Form, node.Nodes, node.Lines = own.Outputs, own.Form, own.Nodes, own.Lines

	renameKey(r, at, node.Values)
	renameKey(r, at, node.Outputs)
	if node.Form != nil {
		r.checks(at, node.Form.Checks)
		for i := range node.Form.Edit {
			r.word(at, &node.Form.Edit[i])
		}
	}
	if !isLocal {
		r.graph(node.Nodes, node.Lines)
	}
}

func (r *renaming) checks(at Use, checks []model.Check) {
	for i := range checks {
		r.expressions(at, &checks[i].Rule)
		r.word(at, &checks[i].Field)
	}
}

func (r *renaming) word(at Use, word *string) {
	if r.table == "" && *word == r.old {
		*word, r.uses = r.name, append(r.uses, at)
	}
}

func renameKey[Map ~map[string]V, V any](r *renaming, at Use, variables Map) {
	if value, isSet := variables[r.old]; isSet && r.table == "" {
		delete(variables, r.old)
		variables[r.name], r.uses = value, append(r.uses, at)
	}
}

func (r *renaming) note(at Use, source *model.Expression, renamed model.Expression) {
	if renamed != *source {
		*source, r.uses = renamed, append(r.uses, at)
	}
}

// expressions renames in every expression below a pointer. It finds them by their type, so no new key is forgotten.
func (r *renaming) expressions(at Use, pointer any) {
	switch found := pointer.(type) {
	case *model.Expression:
		if r.table == "" {
			r.note(at, found, expression.RenameVariable(*found, r.old, r.name))
		} else {
			r.note(at, found, expression.RenameColumn(*found, r.table, r.old, r.name))
		}
	case *map[string]model.Expression:
		for key, source := range *found {
			r.expressions(at, &source)
			(*found)[key] = source
		}
	default:
		for _, part := range partsOf(reflect.ValueOf(pointer).Elem()) {
			r.expressions(at, part.Addr().Interface())
		}
	}
}

func partsOf(whole reflect.Value) (parts []reflect.Value) {
	switch {
	case whole.Kind() == reflect.Pointer && !whole.IsNil():
		return []reflect.Value{whole.Elem()}
	case whole.Kind() == reflect.Struct:
		for _, field := range whole.Fields() {
			parts = append(parts, field)
		}
	case whole.Kind() == reflect.Slice:
		for i := range whole.Len() {
			parts = append(parts, whole.Index(i))
		}
	}
	return parts
}
