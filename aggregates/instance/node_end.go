package instance

import (
	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

func (d *decision) beginEnd(id events.VisitID, end *graph.End) {
	if end.Error != "" {
		d.throw(id, end.Error, "")
		return
	}
	scope := d.Visit(id).Scope
	d.close(id, "", nil)
	if end.Outcome != "" {
		d.record(&events.OutcomeGiven{Scope: scope, Outcome: end.Outcome})
	}
	if end.Terminate {
		d.cancel(d.everything(scope, 0))
	}
}

// complete ends an instance that has no token left.
func (d *decision) complete() {
	d.cancel(d.everything(0, 0))
	if d.Outcome == model.Reject {
		d.record(&events.InstanceRejected{Ending: d.ending()})
		return
	}
	completed := &events.InstanceCompleted{Ending: d.ending()}
	for _, output := range d.Graph.Model.Outputs {
		completed.Outputs = append(completed.Outputs, output.Name)
	}
	d.record(completed)
}

func (s *State) ending() events.Ending {
	if s.Parent == nil || s.Parent.Detached {
		return events.Ending{}
	}
	return events.Ending{ReportsTo: s.Parent.InstanceID}
}
