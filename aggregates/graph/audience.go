package graph

import (
	"maps"
	"slices"
	"strings"

	"github.com/flowledger/flowledger/model"
)

// Filler stands in an audience, beside the ids of nodes, for whoever filled in the inputs. That is the starter,
// except where a call gave them.
const Filler = "(filler)"

// Fields gives every input and form field, each name once, inputs first. The caller must not change them.
func (g *Graph) Fields() []model.Field { return g.fields }

// Audiences holds, for every restricted field and column, the nodes whose people may see it. The caller must not
// change it.
func (g *Graph) Audiences() map[string][]string { return g.audiences }

// Audience gives the nodes whose people may see a field or a [Column], if it is restricted.
func (g *Graph) Audience(name string) (nodes []string, restricted bool) {
	nodes, restricted = g.audiences[name]
	return nodes, restricted
}

// Column is the name of a table's column in an audience.
func Column(table, column string) string { return table + columnMark + column }

// SplitColumn takes a name in an audience apart. The column is empty for a whole field.
func SplitColumn(name string) (field, column string) {
	field, column, _ = strings.Cut(name, columnMark)
	return field, column
}

const columnMark = "[]."

// WithoutColumns gives a table's rows without some columns, and any other value as it is. It changes nothing.
func WithoutColumns(value any, hidden func(column string) bool) any {
	rows, isList := value.([]any)
	if !isList {
		return value
	}
	rows = slices.Clone(rows)
	for i, row := range rows {
		if cells, isRow := row.(map[string]any); isRow {
			cells = maps.Clone(cells)
			maps.DeleteFunc(cells, func(column string, _ any) bool { return hidden(column) })
			rows[i] = cells
		}
	}
	return rows
}

func (g *Graph) listFields() {
	seen := map[string]bool{}
	g.eachDeclaration(func(_ *Node, field *model.Field) {
		if !seen[field.Name] {
			g.fields, seen[field.Name] = append(g.fields, *field), true
		}
	})
}

// eachDeclaration shows the inputs, with no node, and then the fields of each task's form.
func (g *Graph) eachDeclaration(show func(*Node, *model.Field)) {
	for i := range g.Model.Inputs {
		show(nil, &g.Model.Inputs[i])
	}
	for _, n := range g.Nodes {
		if task := n.Task(); task != nil && task.Form != nil {
			for i := range task.Form.Fields {
				show(n, &task.Form.Fields[i])
			}
		}
	}
}

// withColumns shows a field and each of its columns, under their names in an audience.
func withColumns(field *model.Field, show func(name string, part *model.Field)) {
	show(field.Name, field)
	for i, column := range field.Fields.All() {
		show(Column(field.Name, column.Name), &field.Fields.All()[i])
	}
}

// findAudiences restricts a name if any declaration of it does.
func (g *Graph) findAudiences() {
	restrict := func(name string, field *model.Field) {
		if field.VisibleTo == nil {
			return
		}
		if g.audiences == nil {
			g.audiences = map[string][]string{}
		}
		g.audiences[name] = append(g.audiences[name], field.VisibleTo.All()...)
	}
	g.eachDeclaration(func(_ *Node, field *model.Field) { withColumns(field, restrict) })
	for i := range g.Model.Outputs {
		withColumns(&g.Model.Outputs[i], restrict)
	}
	g.admitFillers(g.audiences, []string{Filler})
}

// AdmitFillers adds to each audience the tasks whose form has the field or edits it.
func (g *Graph) AdmitFillers(audiences map[string][]string) { g.admitFillers(audiences, nil) }

func (g *Graph) admitFillers(audiences map[string][]string, ofInputs []string) {
	if len(audiences) == 0 {
		return
	}
	editors := g.editors()
	g.eachDeclaration(func(n *Node, field *model.Field) {
		withColumns(field, func(name string, part *model.Field) {
			nodes, restricted := audiences[name]
			switch {
			case !restricted:
			case n != nil:
				audiences[name] = append(slices.Clip(nodes), n.ID)
			case field.Value == "" && part.Value == "":
				audiences[name] = slices.Concat(nodes, ofInputs, editors[field.Name])
			}
		})
	})
	for name, nodes := range audiences {
		audiences[name] = append([]string{}, slices.Compact(slices.Sorted(slices.Values(nodes)))...)
	}
}

// editors gives, by input, the tasks that may change it.
func (g *Graph) editors() map[string][]string {
	editors := map[string][]string{}
	for _, n := range g.Nodes {
		if task := n.Task(); task != nil && task.Form != nil {
			for _, name := range task.Form.Edit {
				editors[name] = append(editors[name], n.ID)
			}
		}
	}
	return editors
}
