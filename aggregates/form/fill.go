package form

import (
	"errors"
	"maps"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// World is what filling a form in may ask beyond the values.
type World interface {
	// Eval evaluates an expression. Where fields reports a name, that hides any other variable of the name.
	Eval(source model.Expression, fields func(name string) (any, bool)) (any, error)
	// Exists reports whether a user or a department is there and enabled.
	Exists(kind model.FieldType, id string) bool
	// File finds one that the caller may put into a field.
	File(id string) (events.File, bool)
	// Lacks reports whether a name is that of another form's field, which has no value to go on. Fields is as for Eval.
	Lacks(name string, fields func(name string) (any, bool)) bool
}

// NotKnown stands in a preview for a value that somebody has yet to give. It is right for any field.
type NotKnown struct{}

// ErrNotKnown is what an expression fails with if it reads a value that is [NotKnown].
var ErrNotKnown = errors.New("it depends on a value that is not known yet")

// Entry is what is put into a form.
type Entry struct {
	// Given are the values sent. Those that are no fields are not checked, but expressions see them.
	Given model.Variables
	// Standing are the values that the fields have unless others are given.
	Standing model.Variables
	// Partial checks each given value by itself, and asks for none: no field is required or takes its default, a
	// computed one is never at fault, and the checks are not run.
	Partial bool
	// Faulty means that something sent along with it is wrong, so that the checks are not run.
	Faulty bool
	// Recorded marks values that were accepted once. Their people and files are not looked up again.
	Recorded bool
	// Tolerated faults are not reported.
	Tolerated map[Fault]bool
}

// Fault is one thing that is wrong with an entry.
type Fault = api.FieldError

// Result is a form filled in.
type Result struct {
	// Changed holds the values that differ from those entered: defaults, computed ones, and files as they are held.
	Changed model.Variables
	// Dropped names the fields that must have no value: they do not apply, or cannot be computed.
	Dropped []string
	// Omitted holds the paths of the fields and cells whose condition does not hold.
	Omitted []string
	// Unsettled names the fields that a fault has left without a value to go on.
	Unsettled []string
	Files     []events.FieldFile
	Faults    []Fault
}

// Apply gives variables with the result's changes. It leaves them as they are.
func (r *Result) Apply(variables model.Variables) model.Variables {
	if len(r.Changed)+len(r.Dropped) == 0 {
		return variables
	}
	applied := make(model.Variables, len(variables)+len(r.Changed))
	maps.Copy(applied, variables)
	maps.Copy(applied, r.Changed)
	for _, name := range r.Dropped {
		delete(applied, name)
	}
	return applied
}

// MaxFaults is how many faults one entry is told of.
const MaxFaults = 10_000

// Fill works out and checks each field, and then, if all are right, the form's checks.
func (f *Form) Fill(entry Entry, world World) Result {
	if len(f.fields)+len(f.checks) == 0 {
		return Result{}
	}
	all := &filling{Entry: entry, world: world, onlyGiven: entry.Partial}
	top := sheet{filling: all, form: f, given: entry.Given, standing: entry.Standing}
	top.fill()
	if !entry.Partial && !entry.Faulty && len(all.Faults) == 0 {
		for _, c := range f.checks {
			top.check(c)
		}
	}
	for _, field := range f.fields {
		switch value, changed := top.changed[field.Name]; {
		case top.states[field.Name] == unsettled:
			all.Unsettled = append(all.Unsettled, field.Name)
			if changed {
				all.Dropped = append(all.Dropped, field.Name)
			}
		case changed && value == nil:
			all.Dropped = append(all.Dropped, field.Name)
		}
		if top.changed[field.Name] == nil {
			delete(top.changed, field.Name)
		}
	}
	all.Changed = top.changed
	return all.Result
}

// CheckValue checks one of the given values against its field alone, whether or not that applies or is computed.
// Changed has the value as it is held.
func (f *Form) CheckValue(name string, entry Entry, world World) Result {
	entry.Partial = true
	all := &filling{Entry: entry, world: world}
	top := sheet{filling: all, form: f, given: entry.Given, standing: entry.Standing}
	top.accept(f.byName[name], entry.Given[name])
	all.Changed = top.changed
	return all.Result
}

// filling is one entry on its way to a result.
type filling struct {
	Entry
	Result
	world World
	// onlyGiven passes over the faults of what was not sent.
	onlyGiven bool
}
