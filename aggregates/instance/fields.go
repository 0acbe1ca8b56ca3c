package instance

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/flowledger/flowledger/aggregates/form"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// filler fills forms in for a decision, as seen from a visit, and gathers what comes of them. It is their
// [form.World].
type filler struct {
	*decision
	from view
	// inherited are the files that a call has passed to a new instance.
	inherited []events.FieldFile

	faults []nounedFault
	// removed names the variables that may no longer have a value.
	removed            []string
	omitted, unsettled []string
	files              []events.FieldFile
	// failure stops the command, whatever the forms say.
	failure error

	exists map[reference]bool
	seen   *Sight
	held   map[string]events.File
}

type reference struct {
	kind model.FieldType
	id   string
}

func (d *decision) fillerAt(id events.VisitID) *filler {
	return &filler{decision: d, from: d.viewFrom(id)}
}

func (f *filler) sight() Sight {
	if f.seen == nil {
		f.seen = new(f.from.state.Sight(f.Graph, f.Caller))
	}
	return *f.seen
}

// Eval implements [form.World].
func (f *filler) Eval(source model.Expression, fields func(string) (any, bool)) (any, error) {
	from := f.from
	from.fields = fields
	value, err := f.eval(source, from)
	switch {
	case err == nil || errors.Is(err, form.ErrNotKnown):
		return value, err
	case errors.Is(err, errTooMuchWork) || errors.Is(err, errTooManyAnswers):
		f.failure = api.TooLarge.Errorf("the form is too much to work out, so send fewer rows or simplify it: %v", err)
	}
	return nil, f.sight().cause(err)
}

// Exists implements [form.World].
func (f *filler) Exists(kind model.FieldType, id string) bool {
	exists, asked := f.exists[reference{kind, id}]
	if asked || !f.mayLookUp() {
		return exists
	}
	has := f.people.HasUser
	if kind == model.TypeDepartment {
		has = f.people.HasDepartment
	}
	exists, f.failure = has(id)
	if f.exists == nil {
		f.exists = map[reference]bool{}
	}
	f.exists[reference{kind, id}] = exists
	return exists
}

// File implements [form.World].
func (f *filler) File(id string) (events.File, bool) {
	if f.held == nil {
		f.held = map[string]events.File{}
		for file := range f.sight().files() {
			f.held[file.ID] = file
		}
		for _, file := range f.inherited {
			f.held[file.ID] = file.File
		}
	}
	if file, held := f.held[id]; held || f.Uploads == nil || !f.mayLookUp() {
		return file, held
	}
	upload, found, err := f.Uploads.Upload(id)
	f.failure = err
	if found {
		f.held[id] = events.File(upload)
	}
	return events.File(upload), found
}

// Lacks implements [form.World].
func (f *filler) Lacks(name string, fields func(string) (any, bool)) bool {
	value, entered := fields(name)
	if !entered {
		value = f.Values[name]
	}
	return len(f.Graph.Declaring(name)) > 0 && (value == nil || slices.Contains(f.unsettled, name))
}

func (f *filler) mayLookUp() bool {
	if f.failure == nil && f.spend(lookUpWork) != nil {
		f.failure = api.TooLarge.Errorf("it names more than %d different people, departments and files; send fewer",
			maxStageWork/lookUpWork)
	}
	return f.failure == nil
}

func (f *filler) fill(fields *form.Form, entry form.Entry) form.Result {
	entry.Recorded = entry.Recorded || f.replaying
	return fields.Fill(entry, f)
}

// take keeps what a form has found. The noun is what refusals call its fields.
func (f *filler) take(result form.Result, noun string) {
	for _, fault := range result.Faults {
		f.faults = append(f.faults, nounedFault{fault, noun})
	}
	f.omitted, f.unsettled = append(f.omitted, result.Omitted...), append(f.unsettled, result.Unsettled...)
	f.files = append(f.files, result.Files...)
}

// remove takes those of some variables out that the instance has.
func (f *filler) remove(names []string) {
	for _, name := range names {
		if _, set := f.Values[name]; set {
			f.removed = append(f.removed, name)
		}
	}
}

// isStrict reports whether the caller may set only the variables that they are asked for.
func (d *decision) isStrict() bool {
	caller := d.Caller
	return caller.Restricted || d.Graph.Model.Options.StrictVariables && caller.Via != "" && !caller.Admin
}

// only gives the variables that are asked for, and has a fault for each other one.
func (f *filler) only(given model.Variables, noun string, asked []string) model.Variables {
	allowed := values.SetOf(asked)
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !allowed[name] && len(f.faults) < form.MaxFaults {
			message := fmt.Sprintf("is no %s here, so you may not set it; you may set: %.500s", noun,
				cmp.Or(strings.Join(asked, ", "), "nothing"))
			f.faults = append(f.faults, nounedFault{Fault: form.Fault{Field: name, Code: api.FaultUnknown, Message: message}})
		}
	}
	if len(f.faults) == 0 {
		return given
	}
	return only(given, func(name string) bool { return allowed[name] })
}

func namesOf(fields []model.Field) []string {
	names := make([]string, len(fields))
	for i := range fields {
		names[i] = fields[i].Name
	}
	return names
}

// declared holds each variable, apart from those checked already, to one of the inputs, outputs and form fields of
// its name, and gives them all as they are held.
func (f *filler) declared(variables model.Variables, checked func(name string) bool) model.Variables {
	var names []string
	for name, value := range variables {
		if value != nil && len(f.Graph.Declaring(name)) > 0 && (checked == nil || !checked(name)) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	for _, name := range names {
		entry := form.Entry{Given: variables, Standing: f.Values, Recorded: f.replaying}
		var best form.Result
		for i, fields := range f.Graph.Declaring(name) {
			result := fields.CheckValue(name, entry, f)
			if i == 0 || len(result.Faults) == 0 {
				best = result
			}
			if len(result.Faults) == 0 {
				break
			}
		}
		f.take(best, "variable")
		variables = best.Apply(variables)
	}
	return variables
}

// revise gives changes to the inputs with all that follows from them. It has a fault only for what they bring
// about: a value that a migration or a step has left wrong does not stand in the way.
func (f *filler) revise(changes, standing model.Variables, partial bool) model.Variables {
	inputs, entry := f.Graph.Inputs(), form.Entry{Given: changes, Standing: standing, Partial: partial}
	result := f.fill(inputs, entry)
	if len(result.Faults) > 0 && !partial {
		entry.Tolerated = f.standingFaults(changes)
		result = f.fill(inputs, entry)
	}
	f.take(result, "input")
	f.remove(result.Dropped)
	return result.Apply(changes)
}

// standingFaults are those that the inputs have already, apart from the fields that change.
func (f *filler) standingFaults(changes model.Variables) map[form.Fault]bool {
	faults := map[form.Fault]bool{}
	// The checks are run only once the faults of the fields are tolerated.
	for range 2 {
		for _, fault := range f.fill(f.Graph.Inputs(), form.Entry{Standing: f.Values, Tolerated: faults}).Faults {
			faults[fault] = true
		}
	}
	maps.DeleteFunc(faults, func(fault form.Fault, _ bool) bool {
		name, _, _ := strings.Cut(fault.Field, "[")
		value, given := changes[name]
		return given && !values.Equal(value, f.Values[name])
	})
	return faults
}

// touchesInputs reports whether some variables include an input, of a model whose inputs have rules to follow.
func (d *decision) touchesInputs(variables model.Variables) bool {
	inputs := d.Graph.Inputs()
	return !inputs.Plain() && slices.ContainsFunc(slices.Collect(maps.Keys(variables)), inputs.Has)
}

// conclude gives the variables to record, or the refusal. A preview notes the faults instead, and goes on with what
// it can.
func (f *filler) conclude(variables, standing model.Variables) (model.Variables, error) {
	if f.preview != nil && f.failure == nil {
		return f.preview.note(f, variables, standing), nil
	}
	return variables, f.refusal()
}

// recordRest follows the fact that sets the variables with what else came of the forms.
func (f *filler) recordRest() error {
	if len(f.removed) > 0 {
		f.payload += listBytes(f.removed)
		f.record(&events.FieldsRecomputed{Removed: f.removed})
	}
	return f.recordFiles(f.files)
}

// acceptDeclared checks variables that come from no form: a worker's, or a message's.
func (d *decision) acceptDeclared(variables model.Variables) (model.Variables, []events.FieldFile, error) {
	if len(variables) == 0 {
		return variables, nil, nil
	}
	f := d.fillerAt(0)
	variables = f.declared(variables, nil)
	return variables, f.files, f.refusal()
}

// recompute keeps the computed and conditional inputs in step after some variables have been set from outside any
// form. What cannot be worked out is left without a value.
func (d *decision) recompute(after model.Variables) {
	if d.touchesInputs(after) {
		d.recomputeAll()
	}
}

func (d *decision) recomputeAll() {
	f := d.fillerAt(0)
	result := f.fill(d.Graph.Inputs(), form.Entry{Standing: d.Values, Partial: true, Recorded: true})
	f.remove(result.Dropped)
	if len(result.Changed)+len(f.removed) == 0 {
		return
	}
	if f.failure != nil || d.admit(result.Changed) != nil {
		// A stale value must not pass for a true one.
		result.Changed, f.removed = nil, nil
		for _, input := range d.Graph.Model.Inputs {
			if input.Value != "" {
				f.remove([]string{input.Name})
			}
		}
	}
	d.record(&events.FieldsRecomputed{Variables: result.Changed, Removed: f.removed})
}
