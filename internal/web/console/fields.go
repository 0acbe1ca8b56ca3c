package console

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/flowledger/flowledger/model"
)

// variablePrefix keeps the names of a model's fields apart from the console's own.
const variablePrefix = "var."

// shownSuffix names what a control sends if it would otherwise send nothing when it is empty.
const shownSuffix = ".shown"

// formField is a model's field on a page, with what it holds.
type formField struct {
	control
	// Unit stands after a number. Computed is the value of a computed field.
	Unit, Computed string
	// Omitted is true while the field's condition does not hold.
	Omitted, Multiple bool

	// Rows are a table's, and NewRow is the pattern of another.
	Rows   []formRow
	NewRow formRow

	// Files are those attached. A photo is among what the field accepts if TakesPhotos.
	Files            []fileLink
	Accept, TooLarge string
	MaxBytes         int64
	TakesPhotos      bool

	declared model.Field
	// path is the engine's name for it. A blank row, which is not sent, has none.
	path string
	// unreadable says why what was typed is no value.
	unreadable string
}

// formRow is a row of a table. Its key is in its controls' names, and stays the same when rows above it go.
type formRow struct {
	Table, Key string
	Fields     []*formField
}

// Name is what the names of its controls begin with.
func (r formRow) Name() string { return r.Table + "[" + r.Key + "]" }

// filling is a form of a model's fields, as the visitor has filled it in so far.
type filling struct {
	Fields []*formField
	// variables are its values. A field that has been emptied has nil.
	variables model.Variables
}

// fillIn reads the form of some fields, whose controls' names begin with a prefix.
func (v *visit) fillIn(prefix, requestID string, fields []model.Field, standing model.Variables) filling {
	reader := &fieldReader{visit: v, requestID: requestID}
	filled := filling{variables: model.Variables{}}
	for _, field := range fields {
		f, value := reader.read(prefix+field.Name, field.Name, field, standing[field.Name])
		wasShown := v.form.Has(f.Name) || v.form.Has(f.Name+shownSuffix)
		if value != nil || wasShown && standing[field.Name] != nil && f.unreadable == "" {
			filled.variables[field.Name] = value
		}
		filled.Fields = append(filled.Fields, f)
	}
	return filled
}

// walk visits each field, and after a table its cells.
func walk(fields []*formField, visit func(*formField)) {
	for _, f := range fields {
		visit(f)
		for _, row := range f.Rows {
			walk(row.Fields, visit)
		}
	}
}

// changesRows reports whether the form was posted only to add or remove a row, by a browser without script.
func (v *visit) changesRows() bool { return v.form.Has("add-row") || v.form.Has("remove-row") }

// writeFields puts values, or else the defaults, into the controls whose names begin with a prefix.
func (v *visit) writeFields(prefix string, fields []model.Field, standing map[string]any) {
	for _, field := range fields {
		name, value := prefix+field.Name, standing[field.Name]
		if value == nil {
			value = field.Default
		}
		switch {
		case field.Value != "":
		case field.Type == model.TypeTable:
			rows := membersOf(value)
			if len(rows) == 0 && field.Required {
				rows = []any{nil}
			}
			for i, row := range rows {
				v.form.Add(name, strconv.Itoa(i))
				v.writeFields(formRow{Table: name, Key: strconv.Itoa(i)}.Name()+".", field.Fields.All(), cellsOf(row))
			}
		case field.Multiple:
			for _, member := range membersOf(value) {
				v.form.Add(name, v.writeField(field, member))
			}
		case value != nil:
			v.form.Set(name, v.writeField(field, value))
		}
	}
}

// fieldReader reads the controls of one form.
type fieldReader struct {
	*visit
	requestID   string
	departments []option
}

// read gives a field for the page, and its value or nil.
func (r *fieldReader) read(name, path string, field model.Field, standing any) (*formField, any) {
	f := &formField{
		control: r.controlOf(name, field), Unit: field.Unit, Multiple: field.Multiple, declared: field, path: path,
	}
	var members []any
	switch {
	case field.Value != "":
		f.Computed = r.showValue(field, standing)
		return f, nil
	case field.Type == model.TypeTable:
		members = r.readRows(f, membersOf(standing))
	case field.Type == model.TypeFile:
		f.Accept = strings.Join(field.Accept.All(), ",")
		f.TakesPhotos = f.Accept == "" || strings.Contains(strings.ToLower(f.Accept), ".jpg")
		members = r.readFiles(f, r.requestID, standing)
	default:
		members = r.readTexts(f, standing)
	}
	switch {
	case len(members) == 0:
		return f, nil
	case field.Multiple || field.Type == model.TypeTable:
		return f, members
	}
	return f, members[len(members)-1]
}

func (r *fieldReader) readTexts(f *formField, standing any) (members []any) {
	texts := r.form[f.Name]
	if f.declared.Type == model.TypeUser {
		texts = r.picked(f.Name)
	}
	for _, text := range texts {
		if strings.TrimSpace(text) == "" {
			continue
		}
		// A value that was left alone stays as it is, with whatever its control does not show, such as seconds.
		if standing != nil && !f.Multiple && text == r.writeField(f.declared, standing) {
			return []any{standing}
		}
		value, fault := r.readField(f.declared, text)
		if fault != "" {
			f.unreadable = fault
			return nil
		}
		members = append(members, value)
	}
	return members
}

// readRows gives a table's rows, without the blank ones. The key of a standing row is its index.
func (r *fieldReader) readRows(table *formField, standing []any) (rows []any) {
	// No column's name holds this, and a table within a table has another.
	placeholder := fmt.Sprintf("__row%d__", strings.Count(table.Name, "["))
	table.NewRow = r.newRow(table, placeholder)
	for _, key := range r.rowKeys(table) {
		row, cells, isBlank := formRow{Table: table.Name, Key: strconv.Itoa(key)}, map[string]any{}, true
		var was map[string]any
		if key < len(standing) {
			was = cellsOf(standing[key])
		}
		for _, column := range table.declared.Fields.All() {
			path := fmt.Sprintf("%s[%d].%s", table.path, len(rows), column.Name)
			f, value := r.read(row.Name()+"."+column.Name, path, column, was[column.Name])
			if value != nil {
				cells[column.Name] = value
			}
			row.Fields, isBlank = append(row.Fields, f), isBlank && value == nil && f.unreadable == ""
		}
		if isBlank {
			leaveBlank(row)
		} else {
			rows = append(rows, cells)
		}
		table.Rows = append(table.Rows, row)
	}
	return rows
}

// rowKeys are those that were posted, after the adding or removing that was asked for.
func (r *fieldReader) rowKeys(table *formField) (keys []int) {
	seen, next := map[int]bool{}, 0
	for _, text := range r.form[table.Name] {
		key, err := strconv.Atoi(text)
		if err != nil || key < 0 || seen[key] {
			continue
		}
		seen[key], next = true, max(next, key+1)
		if (formRow{Table: table.Name, Key: text}).Name() != r.form.Get("remove-row") {
			keys = append(keys, key)
		}
	}
	if r.form.Get("add-row") == table.Name && next >= 0 {
		r.writeFields(formRow{Table: table.Name, Key: strconv.Itoa(next)}.Name()+".", table.declared.Fields.All(), nil)
		keys = append(keys, next)
	}
	return keys
}

func (r *fieldReader) newRow(table *formField, key string) formRow {
	row, columns := formRow{Table: table.Name, Key: key}, table.declared.Fields.All()
	if !r.form.Has(row.Name()) {
		r.form.Set(row.Name(), "")
		r.writeFields(row.Name()+".", columns, nil)
	}
	for _, column := range columns {
		f, _ := r.read(row.Name()+"."+column.Name, "", column, nil)
		row.Fields = append(row.Fields, f)
	}
	leaveBlank(row)
	return row
}

// leaveBlank marks a row that the engine is not asked about. Its conditional columns wait until it is, unless it has
// no others to begin with.
func leaveBlank(row formRow) {
	canBegin := slices.ContainsFunc(row.Fields,
		func(f *formField) bool { return f.declared.When == "" && f.declared.Value == "" })
	walk(row.Fields, func(f *formField) { f.path, f.Computed, f.Omitted = "", "", canBegin && f.declared.When != "" })
}

// MayBeNegative reports whether the model expects a minus sign, which a phone's keypad for numbers may lack.
func (f *formField) MayBeNegative() bool { return strings.HasPrefix(fmt.Sprint(f.declared.Min), "-") }

func named(name string) func(model.Field) bool {
	return func(field model.Field) bool { return field.Name == name }
}

func fieldNamed(fields []model.Field, name string) model.Field {
	if at := slices.IndexFunc(fields, named(name)); at >= 0 {
		return fields[at]
	}
	return model.Field{}
}
