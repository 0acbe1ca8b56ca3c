package form

import (
	"strings"
	"time"
	"unicode/utf8"

	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

// accept checks a value that is not nil, and keeps it as it is held.
func (s *sheet) accept(f *field, value any) {
	if _, unknown := value.(NotKnown); unknown {
		return
	}
	var held any
	var fits bool
	switch {
	case f.Type == model.TypeTable:
		held, fits = s.rows(f, value)
	case f.isList():
		held, fits = s.several(f, value)
	default:
		held, fits = s.single(f, value)
	}
	if !fits || f.plain {
		return
	}
	if !values.Equal(held, value) {
		s.set(f.Name, held)
	}
	s.checkBounds(f, held)
	if text, isText := held.(string); isText && f.pattern != nil && !f.pattern.MatchString(text) {
		s.fault(f, api.FaultPattern, "must match the pattern %.200s", f.Pattern)
	}
}

// isList reports whether the field takes several values of its type.
func (f *field) isList() bool { return f.Multiple && MayBeMultiple(f.Type) }

// MayBeMultiple reports whether "multiple" has a meaning for a type.
func MayBeMultiple(t model.FieldType) bool {
	return t == model.TypeChoice || t == model.TypeUser || t == model.TypeDepartment || t == model.TypeFile
}

func (f *field) isEmpty(value any) bool {
	if f.Type == "" || f.Type == model.TypeAny {
		return false
	}
	switch value := value.(type) {
	case string:
		return value == "" || f.Type == model.TypeText && strings.TrimSpace(value) == ""
	case []any:
		return len(value) == 0
	}
	return false
}

// wrongType does not quote a computed value, which may be hidden from the caller.
func (s *sheet) wrongType(f *field, wanted string, value any) {
	if f.Value != "" {
		s.fault(f, api.FaultType, "must be %s, and its expression gives something else", wanted)
		return
	}
	s.fault(f, api.FaultType, "must be %s, and is %s", wanted, values.Describe(value))
}

func (s *sheet) several(f *field, value any) (held any, fits bool) {
	list, isList := value.([]any)
	if !isList {
		s.wrongType(f, "a list", value)
		return nil, false
	}
	all, seen := make([]any, len(list)), make(map[string]bool, len(list))
	for i, element := range list {
		all[i], fits = s.single(f, element)
		if !fits {
			return nil, false
		}
		text := values.Text([]any{all[i]})
		if seen[text] {
			s.fault(f, api.FaultType, "has the same entry twice; remove one")
			return nil, false
		}
		seen[text] = true
	}
	return all, true
}

func (s *sheet) single(f *field, value any) (held any, fits bool) {
	switch f.Type {
	case model.TypeDate, model.TypeDateTime:
		return s.moment(f, value)
	case model.TypeChoice:
		return s.option(f, value)
	case model.TypeUser, model.TypeDepartment:
		return s.reference(f, value)
	case model.TypeFile:
		return s.file(f, value)
	}
	if !isOfType(f.Type, value) {
		s.wrongType(f, "of type "+string(f.Type), value)
		return nil, false
	}
	if f.Type == model.TypeDecimal {
		s.checkDigits(f, value)
	}
	return value, true
}

// isOfType is for the types that JSON itself tells apart.
func isOfType(t model.FieldType, value any) bool {
	if t == "" || t == model.TypeAny {
		return true
	}
	switch value.(type) {
	case string:
		return t == model.TypeString || t == model.TypeText
	case int:
		return t == model.TypeInteger || t == model.TypeNumber || t == model.TypeDecimal
	case float64:
		return t == model.TypeNumber || t == model.TypeDecimal
	case bool:
		return t == model.TypeBoolean
	case []any:
		return t == model.TypeArray
	case map[string]any, model.Variables:
		return t == model.TypeObject
	}
	return false
}

func (s *sheet) checkDigits(f *field, number any) {
	switch digits, places := values.Digits(number); {
	case places > f.Places() && f.Places() == 0:
		s.fault(f, api.FaultScale, "must be a whole number")
	case places > f.Places():
		s.fault(f, api.FaultScale, "may have at most %s", count(f.Places(), "decimal place", "decimal places"))
	case digits > values.ExactDigits:
		s.fault(f, api.FaultScale, "may have at most %d digits", values.ExactDigits)
	}
}

// rounded brings a computed value to its field's precision: a number to its scale, and a time to its day.
func (f *field) rounded(value any) (any, error) {
	switch value := value.(type) {
	case float64:
		if f.Type == model.TypeInteger {
			return values.Round(value, 0)
		}
		if f.Type == model.TypeDecimal || f.Scale != nil {
			return values.Round(value, f.Places())
		}
	case string:
		if at, isTime := ParseMoment(model.TypeDateTime, value); isTime && f.Type == model.TypeDate {
			return at.Format(time.DateOnly), nil
		}
	}
	return value, nil
}

func (s *sheet) option(f *field, value any) (held any, fits bool) {
	if IsScalar(value) && f.options[value] {
		return value, true
	}
	// Engines whose options are all text send "true".
	if flag := value == "true"; (flag || value == "false") && f.options[flag] {
		return flag, true
	}
	const listed = 12
	var offered []string
	for _, option := range f.Options.All()[:min(listed, len(f.Options.All()))] {
		offered = append(offered, values.Describe(option.Value))
	}
	if len(f.Options.All()) > listed {
		offered = append(offered, "…")
	}
	if !IsScalar(value) {
		s.wrongType(f, "one of "+strings.Join(offered, ", "), value)
		return nil, false
	}
	s.fault(f, api.FaultOption, "must be one of %s", strings.Join(offered, ", "))
	s.mark(f.Name, unsettled)
	return nil, false
}

// isTrusted reports whether a field's value was accepted before. Its people may have left since.
func (s *sheet) isTrusted(f *field) bool {
	if s.Recorded || s.trusted {
		return true
	}
	if s.outer != nil {
		return false
	}
	value, _ := s.value(f.Name)
	return values.Equal(value, s.standing[f.Name])
}

func (s *sheet) reference(f *field, value any) (held any, fits bool) {
	id, isText := value.(string)
	if !isText {
		s.wrongType(f, "the id of a "+string(f.Type), value)
		return nil, false
	}
	if !s.isTrusted(f) && (values.CheckID("", id) != nil || !s.world.Exists(f.Type, id)) {
		s.fault(f, api.FaultUnknown, "names a %s that does not exist or is disabled; choose another", f.Type)
		return nil, false
	}
	return id, true
}

func (s *sheet) checkBounds(f *field, value any) {
	if f.min == nil && f.max == nil {
		return
	}
	least, most, unit, units := "must be at least %s", "must be at most %s", "", ""
	switch held := value.(type) {
	case []any:
		least, most, unit, units, value = "must have at least %s", "may have at most %s", "entry", "entries", len(held)
		if f.Type == model.TypeTable {
			unit, units = "row", "rows"
		}
	case string:
		if f.Type == model.TypeDate || f.Type == model.TypeDateTime {
			least, most = "must be %s or later", "must be %s or earlier"
			break
		}
		least, most, unit, units = "must have at least %s", "may have at most %s", "character", "characters"
		value = utf8.RuneCountInString(held)
	}
	if order, ok := Compare(f.Type, value, f.min); ok && order < 0 {
		s.fault(f, api.FaultMin, least, count(f.min, unit, units))
	} else if order, ok := Compare(f.Type, value, f.max); ok && order > 0 {
		s.fault(f, api.FaultMax, most, count(f.max, unit, units))
	}
}

// Compare orders two values or bounds of a field: times if it is a date or datetime, and otherwise numbers. It
// reports false if they are not.
func Compare(t model.FieldType, a, b any) (order int, ok bool) {
	if t != model.TypeDate && t != model.TypeDateTime {
		return values.CompareNumbers(a, b)
	}
	x, first := ParseMoment(t, values.Text(a))
	y, second := ParseMoment(t, values.Text(b))
	return x.Compare(y), first && second
}

func count(number any, unit, units string) string {
	if number != 1 {
		unit = units
	}
	return strings.TrimSpace(values.Text(number) + " " + unit)
}
