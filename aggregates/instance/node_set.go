package instance

import (
	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/events"
)

func (d *decision) beginSet(id events.VisitID, set *graph.Set) error {
	from := d.viewFrom(id)
	variables, err := d.evalAll(set.Values, from)
	if err != nil {
		return err
	}
	label := events.InstanceRelabelled{Name: d.Name, BusinessKey: d.BusinessKey}
	if set.InstanceName != "" {
		label.Name, err = d.evalText(set.InstanceName, from)
		if err != nil {
			return err
		}
	}
	if set.BusinessKey != "" {
		label.BusinessKey, err = d.evalText(set.BusinessKey, from)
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
	if set.InstanceName != "" && d.titled {
		d.record(&events.NamingChanged{})
	}
	if label.Name != d.Name || label.BusinessKey != d.BusinessKey {
		d.record(&label)
	}
	d.leave(id, "")
	return nil
}
