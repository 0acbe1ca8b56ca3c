package graph

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/flowledger/flowledger/aggregates/form"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

var fieldTypes = []model.FieldType{
	model.TypeString, model.TypeInteger, model.TypeNumber, model.TypeBoolean, model.TypeObject, model.TypeArray,
	model.TypeAny, model.TypeText, model.TypeDecimal, model.TypeDate, model.TypeDateTime, model.TypeChoice,
	model.TypeUser, model.TypeDepartment, model.TypeTable, model.TypeFile,
}

// maxColumns bounds a table, so that the work on its cells is bounded with its rows.
const maxColumns = 100

// checkFields checks the inputs, the outputs, a form's fields or a table's columns.
func checkFields(fields []model.Field, noun string, at func(index int) subject) {
	seen := make(map[string]bool, len(fields))
	for i := range fields {
		f := declaration{at(i), &fields[i], fmt.Sprintf("the %s %.130q", noun, fields[i].Name)}
		f.require("name", f.Name != "", "the name of the "+noun)
		if seen[f.Name] {
			f.fail("duplicate_"+noun, "%s is declared twice; remove or rename one", f.called)
		}
		seen[f.Name] = true
		if noun == "column" && f.Type == model.TypeTable {
			f.fail("bad_value", "%s is a table within a table; give it another type", f.called)
		} else if oneOf(f.subject, "the type of "+f.called, f.Type, fieldTypes...) {
			f.check()
		}
	}
}

// declaration is a field that is being checked.
type declaration struct {
	subject
	*model.Field
	// called is what problems call it.
	called string
}

func (f declaration) of(key string) string { return key + " of " + f.called }

func (f declaration) is(types ...model.FieldType) bool {
	return slices.Contains(types, cmp.Or(f.Type, model.TypeAny))
}

func (f declaration) check() {
	f.checkStrayKeys()
	visitor(f.expression).optional(f.of(`"when"`), f.When)
	visitor(f.expression).optional(f.of(`"value"`), f.Value)
	f.checkBounds()
	if _, err := form.CompilePattern(f.Pattern); f.Pattern != "" && err != nil {
		f.fail("bad_value", "%s is not a regular expression: %.200s", f.of("the pattern"), err.Error())
	}
	if _, _, err := form.DateLayout(f.DatePattern); err != nil {
		f.fail("bad_value", "%s: %v", f.of("datePattern"), err)
	}
	if f.Places() < 0 || f.Places() > values.ExactDigits {
		f.fail("bad_value", "%s is %d; write a number from 0 to %d", f.of("the scale"), f.Places(), values.ExactDigits)
	}
	for _, ending := range f.Accept.All() {
		if !strings.HasPrefix(ending, ".") {
			f.fail("bad_value", `%s has %.60q; write the endings of names, such as ".pdf"`, f.of(`"accept"`), ending)
		}
	}
	f.checkVisibleTo()
	switch f.Type {
	case model.TypeChoice:
		f.checkOptions()
	case model.TypeTable:
		f.require("fields", len(f.Fields.All()) > 0, "the columns of "+f.called)
		if len(f.Fields.All()) > maxColumns {
			f.fail("too_large", "%s has more than %d columns; split it into several tables", f.called, maxColumns)
		}
		checkFields(f.Fields.All(), "column", func(int) subject { return f.subject })
	}
	f.checkDefault()
}

func (f declaration) checkStrayKeys() {
	unbounded := !f.Multiple && form.MayBeMultiple(f.Type) || f.is(model.TypeBoolean, model.TypeObject)
	for _, key := range []struct {
		name  string
		stray bool
	}{
		{"min", f.Min != nil && unbounded},
		{"max", f.Max != nil && unbounded},
		{"pattern", f.Pattern != "" && !f.is(model.TypeString, model.TypeText, model.TypeAny)},
		{"scale", f.Scale != nil && !f.is(model.TypeDecimal) && f.Value == ""},
		{"unit", f.Unit != "" && !f.is(model.TypeDecimal, model.TypeInteger, model.TypeNumber)},
		{"datePattern", f.DatePattern != "" && !f.is(model.TypeDate, model.TypeDateTime)},
		{"options", f.Options != nil && !f.is(model.TypeChoice) && f.Type != ""},
		{"multiple", f.Multiple && !form.MayBeMultiple(f.Type)},
		{"fields", f.Fields != nil && !f.is(model.TypeTable)},
		{"accept", f.Accept != nil && !f.is(model.TypeFile)},
	} {
		if key.stray {
			f.warn("unused_key", "%q has no effect on %s, which is of type %s; remove it, or change the type", key.name,
				f.called, cmp.Or(f.Type, model.TypeAny))
		}
	}
}

func (f declaration) checkBounds() {
	wanted := "a number"
	if f.is(model.TypeDate, model.TypeDateTime) {
		wanted = "a value of type " + string(f.Type)
	}
	bound := func(key string, written any) any {
		value, _ := values.NormalizeValue(written)
		if _, ok := form.Compare(f.Type, value, value); written != nil && !ok {
			f.fail("bad_value", "%s is %s; write %s", f.of(key), values.Describe(value), wanted)
		}
		return value
	}
	if order, ok := form.Compare(f.Type, bound("min", f.Min), bound("max", f.Max)); ok && order > 0 {
		f.fail("bad_value", "%s is above its max; swap them", f.of("min"))
	}
}

func (f declaration) checkOptions() {
	f.require("options", len(f.Options.All()) > 0, "the values that "+f.called+" offers")
	seen := map[any]bool{}
	for _, option := range f.Options.All() {
		value, err := values.NormalizeValue(option.Value)
		switch {
		case err != nil || !form.IsScalar(value):
			f.fail("bad_value", "%s has no value that can be chosen; give it a text, a number or a boolean",
				f.of("an option"))
		case seen[value]:
			f.fail("bad_value", "%s offers %s twice; remove one", f.called, values.Describe(value))
		default:
			seen[value] = true
		}
	}
}

func (f declaration) checkVisibleTo() {
	g := f.v.g
	for _, id := range f.VisibleTo.All() {
		if n := g.nodes[id]; n == nil {
			f.fail("unknown_node", "%s names %.130q, but there is no such node; name a task, a call, or the start",
				f.of("visibleTo"), id)
		} else if n.Type != model.Task && n.Type != model.Call && n != g.Top.Start {
			f.fail("bad_value", "%s names %.130q, which has no people; name a task, a call, or the model's own start",
				f.of("visibleTo"), id)
		}
	}
}

func (f declaration) checkDefault() {
	value, err := values.NormalizeValue(f.Default)
	if err != nil {
		f.fail("bad_value", "%s: %v", f.of("the default"), err)
	}
	if value == nil {
		return
	}
	switch _, fault := form.CheckDefault(*f.Field, value, f.v.g.reads); {
	case fault == nil:
	case events.IsFirstFormatField(*f.Field):
		f.fail("bad_value", "%s is not of type %s; change one of them", f.of("the default"), f.Type)
	case f.is(model.TypeFile):
		f.fail("bad_value", "%s is a file, and so can have no default; remove it", f.called)
	default:
		f.fail("bad_value", "%s: %.130s %s", f.of("the default"), fault.Field, fault.Message)
	}
}

func (s subject) noCircle(fields *form.Form) {
	if circle := fields.Circle(); circle != nil {
		s.fail("bad_value", `each of these fields needs the next: %.300s; change the "value" or "when" of one`,
			strings.Join(circle, " → "))
	}
}

// checkRules checks the checks of the inputs or of a form.
func checkRules(checks []model.Check, isField func(string) bool, at func(index int) subject) {
	for i, check := range checks {
		s := at(i)
		s.require("rule", check.Rule != "", "the condition that the check holds to")
		visitor(s.expression).optional("the rule of a check", check.Rule)
		if check.Field != "" && !isField(check.Field) {
			s.warn("unknown_field", "a check names the field %.130q, which is not filled in here; name one that is",
				check.Field)
		}
	}
}

// taskFields checks what a task's form asks for and lets its holder change.
func (s subject) taskFields(t *Task) {
	here := func(int) subject { return s }
	checkFields(t.Form.Fields, "field", here)
	s.noCircle(t.fields)
	checkRules(t.Form.Checks, func(name string) bool { return t.fields.Has(name) || s.v.g.inputs.Has(name) }, here)
	for _, name := range t.Form.Edit {
		if input := s.v.g.inputs.Field(name); input == nil {
			s.fail("bad_value", "form.edit names %.130q, which is no input; name one of the model's inputs", name)
		} else if input.Value != "" {
			s.warn("unused_key", "form.edit names %.130q, which is computed; name the inputs that it is computed from", name)
		}
	}
}

func (v *validator) checkWithdrawUntil() {
	if id := v.g.Model.WithdrawUntil; id != "" && v.g.nodes[id] == nil {
		v.atKey("withdrawUntil").fail("unknown_node",
			"there is no node %.130q; name the one from which the starter may no longer withdraw", id)
	}
}
