package instance

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/flowledger/flowledger/api"
)

// RootID is the first of the instance's chain of callers, or its own id.
func (s *State) RootID() string {
	if s.Parent != nil {
		return s.Parent.RootID
	}
	return s.ID
}

// DeliverGuarded is Deliver for a send node whose publisher may not send messages. Outside the sender's own request,
// it may not change what people entered: what an instance was started with, its inputs and its forms' fields.
type DeliverGuarded struct {
	Deliver
	// SenderRootID is the request of the instance that sends.
	SenderRootID string
}

func (c DeliverGuarded) decide(d *decision) error {
	var changed []string
	if d.RootID() != c.SenderRootID {
		changed = d.enteredAmong(c.Deliver)
	}
	if err := c.Deliver.decide(d); err != nil || len(d.facts) == 0 || len(changed) == 0 {
		return err
	}
	return api.Forbidden.Errorf("the message %q would change %.200s in instance %q, which people entered; only a "+
		"version that an admin or a worker has published may send that", c.Name, strings.Join(changed, ", "), d.ID)
}

// enteredAmong names the variables of a message that would change what people have entered. A message that is kept
// takes effect later, so it may also not name what they have yet to enter.
func (d *decision) enteredAmong(message Deliver) (names []string) {
	entered := map[string]bool{}
	for name := range d.Variables {
		entered[name] = true
	}
	fields := slices.Clone(d.Graph.Model.Inputs)
	for node := range d.Graph.Model.AllNodes() {
		if node.Form != nil {
			fields = append(fields, node.Form.Fields...)
		}
	}
	for _, field := range fields {
		entered[field.Name] = true
	}
	kept := d.Suspended || len(d.listening(message)) == 0
	for _, name := range slices.Sorted(maps.Keys(message.Variables)) {
		value, set := d.Values[name]
		if entered[name] && (set && !reflect.DeepEqual(value, message.Variables[name]) || !set && kept) {
			names = append(names, name)
		}
	}
	return names
}
