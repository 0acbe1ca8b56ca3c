package design

import "github.com/flowledger/flowledger/model"

// Step finds a node in any scope, or gives nil. The pointer leads into the model, as do those of the other finders.
func Step(m *model.Model, id string) *model.Node {
	b, err := bodyWithStep(m, id)
	if err != nil {
		return nil
	}
	return b.node(id)
}

// Line finds a line, or gives nil.
func Line(m *model.Model, id string) *model.Line {
	b, err := bodyWithLine(m, id)
	if err != nil {
		return nil
	}
	return b.line(id)
}

// Around gives the nodes of a step's scope, which are those that a line can join it to, and the lines that leave it.
func Around(m *model.Model, id string) (steps []model.Node, out []*model.Line) {
	b, err := bodyWithStep(m, id)
	if err != nil {
		return nil, nil
	}
	return *b.nodes, b.linesWhere(func(line *model.Line) bool { return line.From == id })
}

// Field finds one of a form's fields, or gives nil.
func (f Form) Field(m *model.Model, name string) *model.Field {
	fields := f.Fields(m)
	if i := indexOf(fields, name); i >= 0 {
		return &fields[i]
	}
	return nil
}

// Variables are the fields of all a model's forms, each name once, without the tables' columns.
func Variables(m *model.Model) (fields []model.Field) {
	for _, declared := range declarations(m) {
		if declared.form.Table == "" && indexOf(fields, declared.field.Name) < 0 {
			fields = append(fields, *declared.field)
		}
	}
	return fields
}
