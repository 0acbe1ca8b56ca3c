// Package form holds the rules of fields: what a value of each type is, when a field applies, and how one is
// computed. The inputs of a model and the form of a task are both a [Form], and every caller's values pass through
// [Form.Fill].
package form

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// Form is a list of fields with their checks, compiled. It never changes, so it is safe to share.
type Form struct {
	// fields are in order of need: each after those that its expressions read, and otherwise as written.
	fields []*field
	byName map[string]*field
	checks []check
	circle []string
	plain  bool
}

type field struct {
	*model.Field
	// reads names the variables that its expressions read, and for a table those of its columns outside the row.
	reads    []string
	min, max any
	pattern  *regexp.Regexp
	options  map[any]bool
	columns  *Form
	// layout is DatePattern as package time writes it.
	layout string
	plain  bool
}

type check struct {
	model.Check
	reads []string
}

// Compile takes any fields, which must not change afterwards. A key that makes no sense is passed over, for
// validation to report. Reads names the variables that an expression reads.
func Compile(fields []model.Field, checks []model.Check, reads func(model.Expression) []string) *Form {
	f := &Form{byName: make(map[string]*field, len(fields)), plain: len(checks) == 0}
	written := make([]*field, 0, len(fields))
	for i := range fields {
		if f.byName[fields[i].Name] == nil {
			compiled := compileField(&fields[i], reads)
			written, f.byName[compiled.Name] = append(written, compiled), compiled
			f.plain = f.plain && compiled.plain
		}
	}
	f.order(written)
	for _, c := range checks {
		f.checks = append(f.checks, check{c, reads(c.Rule)})
	}
	return f
}

func compileField(written *model.Field, reads func(model.Expression) []string) *field {
	f := &field{Field: written, plain: events.IsFirstFormatField(*written)}
	if f.plain {
		return f
	}
	for _, source := range []model.Expression{f.When, f.Value} {
		if source != "" {
			f.reads = append(f.reads, reads(source)...)
		}
	}
	f.min, _ = values.NormalizeValue(f.Min)
	f.max, _ = values.NormalizeValue(f.Max)
	if f.Pattern != "" {
		f.pattern, _ = CompilePattern(f.Pattern)
	}
	f.layout, _, _ = DateLayout(f.DatePattern)
	f.options = map[any]bool{}
	for _, option := range f.Options.All() {
		if value, err := values.NormalizeValue(option.Value); err == nil && IsScalar(value) {
			f.options[value] = true
		}
	}
	if f.Type == model.TypeTable {
		f.columns = Compile(f.Fields.All(), nil, reads)
		for _, column := range f.columns.fields {
			f.reads = append(f.reads, slices.DeleteFunc(slices.Clone(column.reads), f.columns.Has)...)
		}
	}
	return f
}

// order also notes the first circle that it meets, here or among a table's columns.
func (f *Form) order(written []*field) {
	placed := make(map[*field]bool, len(written))
	var path []string
	var place func(*field)
	place = func(next *field) {
		if done, begun := placed[next]; begun {
			if !done && f.circle == nil {
				f.circle = slices.Concat(path[slices.Index(path, next.Name):], []string{next.Name})
			}
			return
		}
		placed[next], path = false, append(path, next.Name)
		for _, name := range next.reads {
			if needed := f.byName[name]; needed != nil {
				place(needed)
			}
		}
		placed[next], path, f.fields = true, path[:len(path)-1], append(f.fields, next)
		if f.circle == nil && next.columns != nil {
			f.circle = next.columns.circle
		}
	}
	for _, next := range written {
		place(next)
	}
}

// Circle names fields of which each needs the next, the last being the first again. It is nil if there are none.
func (f *Form) Circle() []string { return f.circle }

// Has reports whether the form has a field.
func (f *Form) Has(name string) bool { return f.byName[name] != nil }

// Field gives a field's declaration, or nil.
func (f *Form) Field(name string) *model.Field {
	if found := f.byName[name]; found != nil {
		return found.Field
	}
	return nil
}

// Plain reports whether the form has no checks, and its fields nothing but a JSON type, a default and Required.
func (f *Form) Plain() bool { return f.plain }

// Defaults gives the defaults of the fields that have no value.
func (f *Form) Defaults(given model.Variables) (defaults model.Variables) {
	for _, field := range f.fields {
		if field.Default != nil && given[field.Name] == nil {
			if defaults == nil {
				defaults = model.Variables{}
			}
			defaults[field.Name] = field.Default
		}
	}
	return defaults
}

// IsScalar reports whether a canonical value can be an option's.
func IsScalar(value any) bool {
	switch value.(type) {
	case string, bool, int, float64:
		return true
	}
	return false
}

// maxPatternBytes bounds a pattern, and with it the work of matching.
const maxPatternBytes = 2000

// CompilePattern makes a field's pattern match only a whole text.
func CompilePattern(pattern string) (*regexp.Regexp, error) {
	if len(pattern) > maxPatternBytes {
		return nil, fmt.Errorf("it is longer than %d bytes", maxPatternBytes)
	}
	// By itself first, so that a stray bracket cannot pair with those put around it.
	if _, err := regexp.Compile(pattern); err != nil {
		return nil, err
	}
	return regexp.Compile(`\A(?:` + pattern + `)\z`)
}
