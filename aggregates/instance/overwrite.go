package instance

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

// DeliverGuarded is Deliver for a send node whose publisher may not send messages. Outside the sender's own request,
// it may not change what people enter.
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
	return api.Forbidden.Errorf("the message %q would change %.200s in instance %q, which is for people to enter; "+
		"an admin who agrees can retry this one message, and have an admin or a worker publish the sender",
		c.Name, strings.Join(changed, ", "), d.ID)
}

// enteredAmong names the variables of a message that are not a send node's to change.
func (d *decision) enteredAmong(message Deliver) (names []string) {
	entered := values.SetOf(d.entered)
	// A message may update the values that one of its name has started the instance with.
	if d.Trigger == nil || d.Trigger.Message != message.Name {
		for name := range d.Variables {
			entered[name] = true
		}
		for _, input := range d.Graph.Model.Inputs {
			entered[input.Name] = true
		}
	}
	// One that is kept takes effect later, when people may have entered other values, and more.
	kept := d.Suspended || len(d.listening(message)) == 0
	for node := range d.Graph.Model.AllNodes() {
		if kept && node.Form != nil {
			for _, field := range node.Form.Fields {
				entered[field.Name] = true
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(message.Variables)) {
		if entered[name] && (kept || !reflect.DeepEqual(d.Values[name], message.Variables[name])) {
			names = append(names, name)
		}
	}
	return names
}

// noteEntered remembers the variables that someone has set since the start.
func (s *State) noteEntered(variables model.Variables) {
	if len(variables) > 0 {
		s.entered = values.Union(slices.Clip(s.entered), slices.Sorted(maps.Keys(variables)))
	}
}
