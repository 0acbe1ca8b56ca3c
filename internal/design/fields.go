package design

import (
	"slices"

	"github.com/flowledger/flowledger/aggregates/expression"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

// Form names a list of fields: the inputs, those of a Step's own form, or the columns of a Table in either.
type Form struct{ Step, Table string }

// Fields gives the form's own fields, which only a [Change] may write to.
func (f Form) Fields(m *model.Model) []model.Field {
	fields := m.Inputs
	if f.Step != "" {
		b, err := bodyWithStep(m, f.Step)
		if err != nil || b.node(f.Step).Form == nil {
			return nil
		}
		fields = b.node(f.Step).Form.Fields
	}
	if f.Table == "" {
		return fields
	}
	if i := indexOf(fields, f.Table); i >= 0 {
		return fields[i].Fields.All()
	}
	return nil
}

func indexOf(fields []model.Field, name string) int {
	return slices.IndexFunc(fields, func(field model.Field) bool { return field.Name == name })
}

func fieldIsGone() error { return api.NotFound.Errorf("that field is no longer there") }

// change is Change for the form's list of fields.
func (f Form) change(m *model.Model, change func(m *model.Model, fields *[]model.Field) error) (*model.Model, error) {
	return Change(m, func(m *model.Model) error {
		fields := &m.Inputs
		if f.Step != "" {
			b, err := bodyWithStep(m, f.Step)
			if err != nil {
				return err
			}
			node := b.node(f.Step)
			if node.Form == nil {
				node.Form = &model.Form{}
			}
			fields = &node.Form.Fields
		}
		if f.Table == "" {
			return change(m, fields)
		}
		i := indexOf(*fields, f.Table)
		if i < 0 {
			return fieldIsGone()
		}
		table := &(*fields)[i]
		table.Fields = model.ListOf(table.Fields.All()...)
		return change(m, (*[]model.Field)(table.Fields))
	})
}

// changeAt is change for a field that must be there.
func (f Form) changeAt(
	m *model.Model, name string, change func(m *model.Model, fields *[]model.Field, i int) error,
) (*model.Model, error) {
	return f.change(m, func(m *model.Model, fields *[]model.Field) error {
		i := indexOf(*fields, name)
		if i < 0 {
			return fieldIsGone()
		}
		return change(m, fields, i)
	})
}

// isTaken reports whether a name means something already where the form's fields are read.
func (f Form) isTaken(m *model.Model, name string) bool {
	if f.Table != "" {
		return indexOf(f.Fields(m), name) >= 0
	}
	_, isVariable := m.Variables[name]
	isField := func(d declaration) bool { return d.form.Table == "" && d.field.Name == name }
	return isVariable || name == "starter" || name == "businessKey" || slices.ContainsFunc(declarations(m), isField)
}

func checkName(name string) error {
	if expression.Reference(name) != model.Expression(name) {
		return api.InvalidRequest.Errorf("%.60q cannot be a field's name; use letters, digits and _, and begin with a letter",
			name)
	}
	return nil
}

// Add appends a field, and gives its name, which has a number after it if it was taken.
func (f Form) Add(m *model.Model, field model.Field) (changed *model.Model, name string, err error) {
	if err := checkName(field.Name); err != nil {
		return nil, "", err
	}
	field.Name = unused(field.Name, func(name string) bool { return f.isTaken(m, name) })
	changed, err = f.change(m, func(_ *model.Model, fields *[]model.Field) error {
		*fields = append(*fields, field)
		return nil
	})
	return changed, field.Name, err
}

// Move puts a field some places later, or earlier, as far as the form reaches.
func (f Form) Move(m *model.Model, name string, places int) (*model.Model, error) {
	return f.changeAt(m, name, func(_ *model.Model, fields *[]model.Field, i int) error {
		moved := (*fields)[i]
		rest := slices.Delete(*fields, i, i+1)
		*fields = slices.Insert(rest, min(max(i+places, 0), len(rest)), moved)
		return nil
	})
}

// Rename gives a field another name wherever it is declared, read or set. Forms that share a name share a variable.
func (f Form) Rename(m *model.Model, old, name string) (*model.Model, error) {
	if old == name {
		return m, nil
	}
	if err := checkName(name); err != nil {
		return nil, err
	}
	if f.isTaken(m, name) {
		return nil, api.AlreadyExists.Errorf("the name %.60q is taken; choose another", name)
	}
	return f.changeAt(m, old, func(m *model.Model, _ *[]model.Field, _ int) error {
		(&renaming{table: f.Table, old: old, name: name}).model(m)
		for _, declared := range declarations(m) {
			if declared.form.Table == f.Table && declared.field.Name == old {
				declared.field.Name = name
			}
		}
		return nil
	})
}

// Uses says where else a field is read or set, each place once.
func (f Form) Uses(m *model.Model, name string) ([]Use, error) {
	r := renaming{table: f.Table, old: name, name: name + "_"}
	_, err := f.changeAt(m, name, func(m *model.Model, _ *[]model.Field, _ int) error {
		r.model(m)
		return nil
	})
	isOwn := func(use Use) bool {
		return use.Form == f && use.Field == name || f.Table == "" && use.Form.Table == name
	}
	return slices.DeleteFunc(slices.Compact(r.uses), isOwn), err
}

// Remove takes a field out, and out of the lists of what approvers may change. Expressions that read it stay, and
// find nothing there: see [Form.Uses].
func (f Form) Remove(m *model.Model, name string) (*model.Model, error) {
	return f.changeAt(m, name, func(m *model.Model, fields *[]model.Field, i int) error {
		*fields = slices.Delete(*fields, i, i+1)
		for node := range m.AllNodes() {
			if node.Form == nil {
				continue
			}
			if f == (Form{}) {
				node.Form.Edit = slices.DeleteFunc(node.Form.Edit, func(edited string) bool { return edited == name })
			}
			dropEmptyForm(node)
		}
		return nil
	})
}

// declaration is a field where it stands in a model.
type declaration struct {
	form  Form
	field *model.Field
}

// declarations are the fields of all a model's forms, and their columns.
func declarations(m *model.Model) []declaration {
	all := declarationsIn(Form{}, m.Inputs)
	for node := range m.AllNodes() {
		if node.Form != nil {
			all = append(all, declarationsIn(Form{Step: node.ID}, node.Form.Fields)...)
		}
	}
	return all
}

func declarationsIn(form Form, fields []model.Field) (all []declaration) {
	for i := range fields {
		all = append(all, declaration{form, &fields[i]})
		all = append(all, declarationsIn(Form{form.Step, fields[i].Name}, fields[i].Fields.All())...)
	}
	return all
}
