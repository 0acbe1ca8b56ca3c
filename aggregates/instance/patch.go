package instance

import (
	"maps"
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
	switch {
	case !d.Ended() || d.lacksUndoInputs():
	case d.undoHasStopped():
		return api.WrongState.Errorf("cannot set variables: instance %q is %s, and its undo has its inputs already; "+
			"retry it, or skip it", d.ID, d.Status())
	default:
		return d.wrongState("set variables")
	}
	var removed []string
	for _, name := range values.Union(nil, c.Remove) {
		if _, given := c.Variables[name]; given {
			return api.InvalidRequest.Errorf("the variable %.128q is both set and removed; ask for one of the two", name)
		}
		if _, set := d.Values[name]; set {
			removed = append(removed, name)
		}
	}
	slices.Sort(removed)
	filled := d.fillerAt(0)
	variables := filled.patch(c.Variables, removed)
	if err := filled.refusal(); err != nil {
		return err
	}
	// A computed input comes back at once.
	removed = slices.DeleteFunc(removed, func(name string) bool { return variables[name] != nil })
	if len(removed) > 0 {
		d.payload += listBytes(removed)
		d.record(&events.VariablesRemoved{Names: removed})
	}
	if err := d.admit(variables); err != nil {
		return err
	}
	if len(variables) > 0 {
		d.record(&events.VariablesPatched{Variables: variables})
	}
	return filled.recordRest()
}

// patch holds each value to its field, and adds what follows from it for the inputs. It asks for no other value and
// runs no checks, since it is how an admin mends what has gone wrong.
func (f *filler) patch(variables model.Variables, removed []string) model.Variables {
	inputs := f.Graph.Inputs()
	if !f.touchesInputs(variables) && (inputs.Plain() || !slices.ContainsFunc(removed, inputs.Has)) {
		return f.declared(variables, nil)
	}
	standing := maps.Clone(f.Values)
	for _, name := range removed {
		standing[name] = nil
	}
	variables = f.revise(f.declared(variables, inputs.Has), standing, true)
	f.removed = slices.DeleteFunc(f.removed, func(name string) bool { return slices.Contains(removed, name) })
	return variables
}
