package instance

import (
	"cmp"
	"slices"

	"github.com/flowledger/flowledger/aggregates/form"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

// checkInputs holds the variables to what the new version asks of its inputs and the old one did not.
func (m *migration) checkInputs(variables model.Variables) error {
	d, inputs := m.decision, m.Graph.Inputs()
	for _, input := range m.Graph.Model.Inputs {
		old := cmp.Or(d.Graph.Inputs().Field(input.Name), &model.Field{})
		value := variables[input.Name]
		switch {
		case input.Value != "":
		case value == nil && input.Required && input.When == "" && !old.Required:
			return invalid(form.Fault{Field: input.Name, Code: api.FaultRequired, Message: "is required"},
				"version %d requires the input %q, which instance %q does not have; set it, then migrate",
				m.To.Version, input.Name, d.ID)
		case value != nil:
			entry := form.Entry{Given: variables, Recorded: true}
			faults := inputs.CheckValue(input.Name, entry, d.fillerAt(0)).Faults
			if len(faults) > 0 && (old.Name == "" ||
				!slices.Contains(d.Graph.Inputs().CheckValue(input.Name, entry, d.fillerAt(0)).Faults, faults[0])) {
				return m.unfit(input, value, faults[0])
			}
		}
	}
	return nil
}

func (m *migration) unfit(input model.Field, value any, fault form.Fault) error {
	const cure = "remove or change it, then migrate"
	if fault.Code == api.FaultType && fault.Field == input.Name {
		return invalid(fault, "version %d takes the input %q as %s, and it is %s; %s", m.To.Version, input.Name,
			input.Type, describe(value), cure)
	}
	return invalid(fault, "in version %d the input %q %s; %s", m.To.Version, fault.Field, fault.Message, cure)
}

func invalid(fault form.Fault, format string, args ...any) error {
	refusal := api.InvalidInput.Errorf(format, args...)
	refusal.Field, refusal.Errors = fault.Field, []api.FieldError{fault}
	return refusal
}
