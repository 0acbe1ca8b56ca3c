package instance

import (
	"slices"

	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// Patch changes variables from outside.
type Patch struct {
	// Variables are set, even to nil.
	Variables model.Variables
	// Remove names variables to take out. One that is not set is passed over.
	Remove []string
}

func (c Patch) decide(d *decision) error {
	if d.Ended() {
		return d.wrongState("set variables")
	}
	var removed []string
	for _, name := range Union(nil, c.Remove) {
		if _, given := c.Variables[name]; given {
			return api.InvalidRequest.Errorf("the variable %.128q is both set and removed; ask for one of the two", name)
		}
		if _, set := d.Values[name]; set {
			removed = append(removed, name)
		}
	}
	if err := d.checkDeclaredTypes(c.Variables); err != nil {
		return err
	}
	if len(removed) > 0 {
		slices.Sort(removed)
		d.payload += listBytes(removed)
		d.record(&events.VariablesRemoved{Names: removed})
	}
	if err := d.admit(c.Variables); err != nil || len(c.Variables) == 0 {
		return err
	}
	d.record(&events.VariablesPatched{Variables: c.Variables})
	return nil
}

// checkDeclaredTypes refuses a value that fits none of the inputs, outputs and form fields of its name.
func (d *decision) checkDeclaredTypes(variables model.Variables) error {
	if len(variables) == 0 {
		return nil
	}
	declared := d.Graph.Declarations(func(name string) bool { return variables[name] != nil })
	fits := map[string]bool{}
	for _, field := range declared {
		fits[field.Name] = fits[field.Name] || values.Matches(field.Type, variables[field.Name])
	}
	unfit := slices.DeleteFunc(declared, func(field model.Field) bool { return fits[field.Name] })
	return fields{noun: "variable", list: unfit}.checkTypes(variables)
}
