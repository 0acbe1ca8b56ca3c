package instance

import (
	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/events"
)

func beginSet(d *decision, id events.VisitID, node *graph.Node) error {
	from := d.viewFrom(id)
	variables, err := d.evalAll(node.Values, from)
	if err != nil {
		return err
	}
	label := events.InstanceRelabelled{Name: d.Name, BusinessKey: d.BusinessKey}
	if node.InstanceName != "" {
		label.Name, err = d.evalText(node.InstanceName, from)
		if err != nil {
			return err
		}
	}
	if node.BusinessKey != "" {
		label.BusinessKey, err = d.evalText(node.BusinessKey, from)
		if err != nil {
			return err
		}
	}
	if err := d.admit(variables); err != nil {
		return err
	}
	if len(variables) > 0 {
		d.record(&events.VariablesSet{Step: d.step(id), Variables: variables})
	}
	if label.Name != d.Name || label.BusinessKey != d.BusinessKey {
		d.record(&label)
	}
	d.leave(id, "")
	return nil
}

func beginLog(d *decision, id events.VisitID, node *graph.Node) (err error) {
	logged := &events.Logged{Step: d.step(id)}
	if node.Text != "" {
		logged.Text, err = d.evalText(node.Text, d.viewFrom(id))
		if err != nil {
			return err
		}
	}
	d.record(logged)
	d.leave(id, "")
	return nil
}
