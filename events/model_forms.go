package events

import (
	"slices"

	"github.com/flowledger/flowledger/model"
)

// usesFormKeys reports whether a model has a key or a type of field that the first version of models lacks.
func usesFormKeys(m *model.Model) bool {
	if m.Title != "" || len(m.Checks) > 0 || m.WithdrawUntil != "" || m.Options.StrictVariables ||
		slices.ContainsFunc(m.Inputs, isNewerField) || slices.ContainsFunc(m.Outputs, isNewerField) {
		return true
	}
	for node := range m.AllNodes() {
		form := node.Form
		if form != nil && (len(form.Edit) > 0 || len(form.Checks) > 0 || slices.ContainsFunc(form.Fields, isNewerField)) {
			return true
		}
	}
	return false
}

func isNewerField(f model.Field) bool { return !IsFirstFormatField(f) }

// IsFirstFormatField reports whether a field has only the keys and types that the first format has.
func IsFirstFormatField(f model.Field) bool {
	switch f.Type {
	case model.TypeText, model.TypeDecimal, model.TypeDate, model.TypeDateTime, model.TypeChoice, model.TypeUser,
		model.TypeDepartment, model.TypeTable, model.TypeFile:
		return false
	}
	f.Name, f.Label, f.Type, f.Required, f.Default = "", "", "", false, nil
	return f == model.Field{}
}
