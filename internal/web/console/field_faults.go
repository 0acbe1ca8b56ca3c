package console

import (
	"cmp"
	"strings"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

// blameFields puts each fault beside its field: what could not be read there, or else what the engine says of it. It
// gives those that have no field on the page.
func (v *visit) blameFields(filled filling, faults []api.FieldError) (others []string) {
	byPath := map[string]*formField{}
	walk(filled.Fields, func(f *formField) {
		if f.Omitted {
			delete(v.faults, f.Name)
			return
		}
		if f.unreadable != "" {
			v.faults[f.Name] = f.unreadable
		}
		if f.path != "" {
			byPath[f.path] = f
		}
	})
	for _, fault := range faults {
		f := byPath[fault.Field]
		if list := strings.LastIndex(fault.Field, "["); f == nil && strings.HasSuffix(fault.Field, "]") && list > 0 {
			f = byPath[fault.Field[:list]]
		}
		switch {
		case f != nil:
			v.faults[f.Name] = cmp.Or(v.faults[f.Name], v.explainFault(f.declared, fault))
		case fault.Code == api.FaultCheck || fault.Field == "":
			others = append(others, v.retell(fault.Message))
		default:
			others = append(others, fault.Field+": "+v.retell(fault.Message))
		}
	}
	return others
}

// explainFault says a fault in the visitor's language. A check has the words of the model's author.
func (v *visit) explainFault(field model.Field, fault api.FieldError) string {
	if field.Value != "" && strings.HasPrefix(fault.Message, "cannot be worked out") {
		return v.explainValue(field, fault.Code)
	}
	switch fault.Code {
	case api.FaultRequired:
		return v.explainRequired(field)
	case api.FaultMin:
		return v.explainMin(field)
	case api.FaultMax:
		return v.explainMax(field)
	case api.FaultScale:
		if field.Places() == 0 {
			return v.t("Enter a whole number of at most 15 digits.")
		}
		return v.t("Too many digits: the most is %d after the decimal point, and 15 in all.", field.Places())
	case api.FaultPattern, api.FaultOption, api.FaultType, api.FaultUnknown:
		return cmp.Or(v.explainValue(field, fault.Code), v.retell(fault.Message))
	}
	return v.retell(fault.Message)
}

func (v *visit) explainRequired(field model.Field) string {
	switch field.Type {
	case model.TypeTable:
		return v.t("Fill in at least one row.")
	case model.TypeFile:
		return v.t("Attach a file.")
	case model.TypeUser:
		return v.t("Pick a person.")
	case model.TypeChoice, model.TypeDepartment, model.TypeBoolean:
		return v.t("Make a choice here.")
	}
	return v.t("Fill this in.")
}

func (v *visit) explainMin(field model.Field) string {
	switch {
	case isNumeric(field):
		return v.t("number|At least %s.", v.showValue(field, field.Min))
	case field.Type == model.TypeDate || field.Type == model.TypeDateTime:
		return v.t("Not before %s.", v.showValue(field, field.Min))
	case field.Type == model.TypeTable:
		return v.t("Too few rows: the least is %v.", field.Min)
	case field.Multiple || field.Type == model.TypeArray:
		return v.t("Too few: the least is %v.", field.Min)
	}
	return v.t("Too short: write at least %v characters.", field.Min)
}

func (v *visit) explainMax(field model.Field) string {
	switch {
	case field.Max == nil:
		return v.t("That is too large.")
	case isNumeric(field):
		return v.t("number|At most %s.", v.showValue(field, field.Max))
	case field.Type == model.TypeDate || field.Type == model.TypeDateTime:
		return v.t("Not after %s.", v.showValue(field, field.Max))
	case field.Type == model.TypeTable:
		return v.t("Too many rows: the most is %v.", field.Max)
	case field.Multiple || field.Type == model.TypeArray:
		return v.t("Too many: the most is %v.", field.Max)
	}
	return v.t("Too long: write at most %v characters.", field.Max)
}

// explainValue is for a value that the field does not take. It gives nothing where only the engine can say why.
func (v *visit) explainValue(field model.Field, code api.FaultCode) string {
	switch {
	case field.Value != "":
		return v.t("This cannot be worked out from what is filled in.")
	case field.Type == model.TypeFile && code == api.FaultUnknown:
		return v.t("A file here is no longer on the server. Remove it, and attach it again.")
	case field.Type == model.TypeFile && field.Accept != nil:
		return v.t("Attach only files that end in %s.", strings.Join(field.Accept.All(), v.t(", ")))
	case code == api.FaultPattern:
		return v.t("This is not written in the way that is asked for.")
	}
	switch field.Type {
	case model.TypeDate:
		return v.t("Enter a day that exists.")
	case model.TypeDateTime:
		return v.t("Enter a day and a time.")
	case model.TypeChoice, model.TypeDepartment:
		return v.t("Choose one of those offered.")
	case model.TypeUser:
		return v.t("This person is unknown, or has left. Pick someone from the list.")
	case model.TypeObject:
		return v.t("Enter a JSON object, in { }.")
	case model.TypeArray:
		return v.t("Enter a JSON list, in [ ].")
	}
	return ""
}
