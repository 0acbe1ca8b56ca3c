package console

import (
	"cmp"
	"maps"
	"slices"

	"github.com/flowledger/flowledger/internal/text/readable"
	"github.com/flowledger/flowledger/model"
)

// showValue is a field's value as people read it, on one line unless it is text. Nil gives nothing.
func (v *visit) showValue(field model.Field, value any) string {
	reader := readable.Reader{Language: v.language, Zone: v.zone, User: v.name, Department: v.departmentName}
	return reader.Value(field, value)
}

func (v *visit) departmentName(id string) string {
	found, _ := v.session.Department(v.ctx, id) // It may have been deleted since.
	return cmp.Or(found.Name, id)
}

func labelOf(field model.Field) string { return cmp.Or(field.Label, field.Name) }

// membersOf is a list's members, a single value as one, and none for nil.
func membersOf(value any) []any {
	if list, isList := value.([]any); isList || value == nil {
		return list
	}
	return []any{value}
}

// cellsOf is a table's row by column.
func cellsOf(row any) map[string]any {
	cells, _ := row.(map[string]any)
	return cells
}

// datum is a variable, for reading. It has Text, Files or a Table.
type datum struct {
	Label, Text  string
	Code, Number bool
	Files        []fileLink
	Table        *dataTable
}

// dataTable is a table's value. Its Columns have only labels.
type dataTable struct {
	Columns []datum
	Rows    [][]datum
}

// dataOf lists a request's variables by the labels and in the order of its forms, and then the rest by name.
func (v *visit) dataOf(r request) (data []datum) {
	fields := r.fields()
	for _, name := range slices.Sorted(maps.Keys(r.Variables)) {
		fields = append(fields, model.Field{Name: name})
	}
	left := maps.Clone(r.Variables)
	for _, field := range fields {
		if value := left[field.Name]; value != nil {
			data = append(data, v.datumOf(r.ID, field, value))
		}
		delete(left, field.Name)
	}
	return data
}

func (v *visit) datumOf(requestID string, field model.Field, value any) datum {
	d := datum{Label: labelOf(field), Number: isNumeric(field)}
	if field.Type == model.TypeFile {
		for _, member := range membersOf(value) {
			if file, isFile := attachmentOf(member); isFile {
				d.Files = append(d.Files, linkTo(requestID, file))
			}
		}
	}
	if rows, isList := value.([]any); isList && field.Type == model.TypeTable && len(rows) > 0 {
		d.Table = v.tableOf(requestID, field, rows)
	}
	d.Text = v.showValue(field, value)
	switch value.(type) {
	case []any, map[string]any:
		d.Code = field.Type != model.TypeTable && !field.Multiple
	}
	return d
}

// tableOf leaves out the columns that are empty, as those are which the visitor may not see.
func (v *visit) tableOf(requestID string, field model.Field, rows []any) *dataTable {
	table := &dataTable{Rows: make([][]datum, len(rows))}
	for _, column := range field.Fields.All() {
		if !slices.ContainsFunc(rows, func(row any) bool { return cellsOf(row)[column.Name] != nil }) {
			continue
		}
		table.Columns = append(table.Columns, datum{Label: labelOf(column), Number: isNumeric(column)})
		for i, row := range rows {
			table.Rows[i] = append(table.Rows[i], v.datumOf(requestID, column, cellsOf(row)[column.Name]))
		}
	}
	return table
}

func isNumeric(field model.Field) bool {
	return field.Type == model.TypeInteger || field.Type == model.TypeNumber || field.Type == model.TypeDecimal
}

func findNode(m *model.Model, id string) model.Node {
	for node := range m.AllNodes() {
		if node.ID == id {
			return *node
		}
	}
	return model.Node{}
}

func nodeName(m *model.Model, id string) string { return cmp.Or(findNode(m, id).Name, id) }
