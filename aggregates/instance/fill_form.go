package instance

import (
	"slices"

	"github.com/flowledger/flowledger/aggregates/form"
	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// fillInputs checks the variables of a new instance, and gives its origin with them as they are held.
func (d *decision) fillInputs(c Create) (events.Origin, *filler, error) {
	origin, inputs := c.Origin, d.Graph.Inputs()
	f := d.fillerAt(0)
	f.inherited = c.Provenance.Files
	if !inputs.Plain() {
		f.from.state = &State{Origin: origin}
	}
	if d.isStrict() {
		origin.Variables = f.only(origin.Variables, "input", namesOf(d.Graph.Model.Inputs))
	}
	origin.Variables = merged(c.Seed, origin.Variables)
	inputDefaults := inputs.Defaults(origin.Variables)
	if len(inputDefaults) > 0 && len(origin.Variables) > 0 {
		// An input given as null takes its default.
		origin.Variables = only(origin.Variables, func(name string) bool { return inputDefaults[name] == nil })
	}
	origin.Defaults = merged(d.Graph.Model.Variables, inputDefaults)
	if err := d.admit(merged(origin.Defaults, origin.Variables)); err != nil {
		return origin, f, err
	}
	if origin.Parent != nil && d.Graph.Model.Options.UncheckedCalls {
		return origin, f, nil
	}
	// Nobody could give the inputs of a timed start.
	timed := origin.Trigger != nil && !origin.Trigger.Due.IsZero()
	result := f.fill(inputs,
		form.Entry{Given: origin.Variables, Standing: origin.Defaults, Partial: timed, Faulty: len(f.faults) > 0})
	f.take(result, "input")
	if len(result.Dropped) > 0 {
		origin.Defaults = only(origin.Defaults, func(name string) bool { return !slices.Contains(result.Dropped, name) })
	}
	var err error
	origin.Variables, err = f.conclude(result.Apply(origin.Variables), origin.Defaults)
	if err == nil && len(result.Changed) > 0 {
		d.valueBytes = 0
		err = d.admit(merged(origin.Defaults, origin.Variables))
	}
	return origin, f, err
}

// recheckInputs holds the inputs of a pending instance to their rules as it starts, since they may have been changed.
func (d *decision) recheckInputs() error {
	if d.Graph.Inputs().Plain() || d.preview != nil {
		return nil
	}
	f := d.fillerAt(0)
	f.take(f.fill(d.Graph.Inputs(), form.Entry{Standing: d.Values}), "input")
	return f.refusal()
}

// fillForm checks what was given against a visit's form and the inputs that it edits, and gives the variables to
// set. Unless it has to be complete, it asks for nothing.
func (f *filler) fillForm(node *graph.Node, given model.Variables, approves, complete bool) (model.Variables, error) {
	own, inputs := f.Graph.FieldsAt(node), f.Graph.Inputs()
	var written model.Form
	if declared, _ := f.Graph.Form(node); declared != nil {
		written = *declared
	}
	if f.isStrict() {
		given = f.only(given, "form field", slices.Concat(namesOf(written.Fields), written.Edit, f.computedInputs(written)))
	}
	if !approves && len(written.Edit) > 0 {
		given = only(given, func(name string) bool { return own.Has(name) || !slices.Contains(written.Edit, name) })
	}
	entry := form.Entry{Given: given, Partial: !complete}
	if node.Type == model.Start {
		// Someone who amends their request sends only what changes.
		entry.Standing = f.Values
	}
	revises := node.Type != model.Start && f.touchesInputs(given)
	entry.Given = f.declared(given, func(name string) bool { return own.Has(name) || revises && inputs.Has(name) })
	if revises {
		// The inputs come first, so that the task's own fields and checks see them as they will be.
		entry.Given = f.revise(entry.Given, f.Values, !complete)
		entry.Standing = model.Variables{}
		for _, name := range f.removed {
			entry.Standing[name] = nil
		}
	}
	entry.Faulty = len(f.faults) > 0
	result := f.fill(own, entry)
	f.take(result, "form field")
	f.remove(slices.DeleteFunc(slices.Clone(result.Dropped), func(name string) bool {
		return node.Type != model.Start && inputs.Has(name)
	}))
	given, err := f.conclude(result.Apply(entry.Given), f.Values)
	if err != nil {
		return nil, err
	}
	return given, f.admit(given)
}

// computedInputs may be sent along with those that a form edits, and are ignored.
func (f *filler) computedInputs(written model.Form) (names []string) {
	for _, input := range f.Graph.Model.Inputs {
		if input.Value != "" && len(written.Edit) > 0 {
			names = append(names, input.Name)
		}
	}
	return names
}

// recordChanges follows a finish with what it has changed of the inputs, given the variables before it. A model that
// uses none of the keys for forms records nothing, and so stays readable in the first format.
func (d *decision) recordChanges(item events.Item, before model.Variables) error {
	if task := d.Graph.Node(item.Node).Task(); d.Graph.Inputs().Plain() &&
		(task == nil || task.Form == nil || len(task.Form.Edit) == 0) {
		return nil
	}
	changed, size := &events.InputsChanged{Item: item.Number, Node: item.Node}, 0
	for _, input := range d.Graph.Model.Inputs {
		if from, to := before[input.Name], d.Values[input.Name]; !values.Equal(from, to) {
			changed.Changes = append(changed.Changes, events.Change{Field: input.Name, From: from, To: to})
			size += values.Size(input.Name) + values.Size(from) + values.Size(to) + len(`{"field":,"from":,"to":},`)
		}
	}
	if len(changed.Changes) == 0 {
		return nil
	}
	if err := d.room(0, size); err != nil {
		return api.TooLarge.Errorf("the changes are too large to record together; make fewer at once")
	}
	d.record(changed)
	return nil
}

// withComputedInputs gives the variables as a start would keep them, so that nobody gets past the model's starters by
// sending a value for a computed input.
func (d *decision) withComputedInputs() model.Variables {
	inputs := d.Graph.Inputs()
	if inputs.Plain() {
		return d.Values
	}
	standing := merged(d.Graph.Model.Variables, inputs.Defaults(d.Values))
	result := d.fillerAt(0).fill(inputs, form.Entry{Given: d.Values, Standing: standing, Partial: true, Recorded: true})
	return result.Apply(d.Values)
}
