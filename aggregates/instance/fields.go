package instance

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

// fields are the inputs of a model or the fields of a form.
type fields struct {
	// noun is what refusals call one of them.
	noun string
	list []model.Field
}

func invalid(field, format string, args ...any) error {
	refusal := api.InvalidInput.Errorf(format, args...)
	refusal.Field = field
	return refusal
}

// checkOnly refuses variables that were not asked for.
func (f fields) checkOnly(given model.Variables) error {
	names := make([]string, len(f.list))
	for i, field := range f.list {
		names[i] = field.Name
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !slices.Contains(names, name) {
			return invalid(name, "%q is no %s here, so you may not set it; you may set: %s", name, f.noun,
				cmp.Or(strings.Join(names, ", "), "nothing"))
		}
	}
	return nil
}

func (f fields) checkTypes(given model.Variables) error {
	for _, field := range f.list {
		if value := given[field.Name]; value != nil && !values.Matches(field.Type, value) {
			return invalid(field.Name, "the %s %q must be of type %s, and is %s", f.noun, field.Name, field.Type,
				describe(value))
		}
	}
	return nil
}

func (f fields) checkRequired(given model.Variables) error {
	for _, field := range f.list {
		if field.Required && given[field.Name] == nil {
			return invalid(field.Name, "the %s %q is required", f.noun, field.Name)
		}
	}
	return nil
}

// defaults gives the defaults of the fields that have no value.
func (f fields) defaults(given model.Variables) (defaults model.Variables) {
	for _, field := range f.list {
		if field.Default != nil && given[field.Name] == nil {
			defaults = merged(defaults, model.Variables{field.Name: field.Default})
		}
	}
	return defaults
}
