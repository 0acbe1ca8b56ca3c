package console

import (
	"reflect"
	"slices"
	"strings"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

// edit is one value that someone changed. From or To is empty where there was or is none.
type edit struct{ Label, From, To string }

// editsOf tells what an item's holder changed, a table cell by cell.
func (v *visit) editsOf(r request, changes []api.FieldChange) (edits []edit) {
	fields := r.fields()
	for _, change := range changes {
		field := model.Field{Name: change.Field, Label: change.Label}
		if i := slices.IndexFunc(fields, named(change.Field)); i >= 0 {
			field = fields[i]
		}
		edits = append(edits, v.differences(labelOf(field), field, change.From, change.To)...)
	}
	return edits
}

func (v *visit) differences(label string, field model.Field, from, to any) (edits []edit) {
	if reflect.DeepEqual(from, to) {
		return nil
	}
	if field.Type != model.TypeTable {
		return []edit{{label, v.showValue(field, from), v.showValue(field, to)}}
	}
	before, after := membersOf(from), membersOf(to)
	// Rows that only moved up or down, because of one above them, have not changed.
	for len(before) > 0 && len(after) > 0 && reflect.DeepEqual(before[len(before)-1], after[len(after)-1]) {
		before, after = before[:len(before)-1], after[:len(after)-1]
	}
	for i := range max(len(before), len(after)) {
		row := v.t("%s, row %d", label, i+1)
		switch {
		case i >= len(before):
			edits = append(edits, edit{Label: row, To: v.showRow(field, after[i])})
		case i >= len(after):
			edits = append(edits, edit{Label: row, From: v.showRow(field, before[i])})
		default:
			for _, column := range field.Fields.All() {
				was, is := cellsOf(before[i])[column.Name], cellsOf(after[i])[column.Name]
				edits = append(edits, v.differences(row+" · "+labelOf(column), column, was, is)...)
			}
		}
	}
	return edits
}

func (v *visit) showRow(table model.Field, row any) string {
	var cells []string
	for _, column := range table.Fields.All() {
		if text := v.showValue(column, cellsOf(row)[column.Name]); text != "" {
			cells = append(cells, text)
		}
	}
	return strings.Join(cells, " · ")
}
