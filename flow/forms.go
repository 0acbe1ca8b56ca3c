package flow

import (
	"slices"

	"github.com/flowledger/flowledger/model"
)

// Inputs declares what a start asks for.
func (d Definition) Inputs(fields ...model.Field) Definition {
	d.Model.Inputs = slices.Concat(d.Model.Inputs, fields)
	return d
}

// Check adds a condition over the inputs.
func (d Definition) Check(check model.Check) Definition {
	d.Model.Checks = append(slices.Clip(d.Model.Checks), check)
	return d
}

// Title names each instance after its inputs.
func (d Definition) Title(title model.Expression) Definition {
	d.Model.Title = title
	return d
}

// WithdrawUntil lets the starter withdraw only until the step with this id is reached.
func (d Definition) WithdrawUntil(id string) Definition {
	d.Model.WithdrawUntil = id
	return d
}

// Form gives a form to each task in the step that has none yet.
func (s Step) Form(form model.Form) Step {
	return s.eachNode(func(node *model.Node) {
		if node.Type == model.Task && node.Form == nil {
			node.Form = new(form)
		}
	})
}

// Money is a required amount of a currency, with two decimals, of at least 0.01.
func Money(name, currency string) model.Field {
	return model.Field{Name: name, Type: model.TypeDecimal, Unit: currency, Required: true, Min: 0.01}
}

// Choice is a required choice of one of some texts.
func Choice(name string, options ...string) model.Field {
	offered := make([]model.Option, len(options))
	for i, option := range options {
		offered[i].Value = option
	}
	return model.Field{Name: name, Type: model.TypeChoice, Required: true, Options: model.ListOf(offered...)}
}

// Table is a required table, which needs at least one row.
func Table(name string, columns ...model.Field) model.Field {
	return model.Field{Name: name, Type: model.TypeTable, Required: true, Fields: model.ListOf(columns...)}
}
