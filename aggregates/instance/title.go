package instance

import (
	"slices"
	"strings"

	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// A title is worked out apart from the budget of the steps, so it has a small one of its own.
const titleWork, maxTitleBytes = 100_000, 1 << 10

// title is the name that the model gives to an instance in some state. It is empty if it cannot be worked out, which
// is no reason to stop a request.
func (d *decision) title(of *State) string {
	value, _, err := d.Graph.Eval(d.Graph.Model.Title, view{consulted: &d.people, state: of, graph: d.Graph}, titleWork)
	if err != nil {
		return ""
	}
	text := strings.TrimSpace(values.Text(value))
	return strings.ToValidUTF8(text[:min(len(text), maxTitleBytes)], "")
}

// followTitle renames an instance whose inputs or version are no longer those given.
func (d *decision) followTitle(before model.Variables, version int) {
	if !d.titled || d.Graph.Model.Title == "" || d.Deleted || d.preview != nil {
		return
	}
	differs := func(input model.Field) bool { return !values.Equal(before[input.Name], d.Values[input.Name]) }
	if version == d.Version && !slices.ContainsFunc(d.Graph.Model.Inputs, differs) {
		return
	}
	if name := d.title(d.State); name != "" && name != d.Name {
		d.record(&events.InstanceRelabelled{Name: name, BusinessKey: d.BusinessKey})
	}
}
