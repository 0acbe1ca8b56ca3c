package instance

import (
	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

func (d *decision) beginEscalate(id events.VisitID, escalate *graph.Escalate) {
	c, found := d.findCatcher(id, model.Escalation, escalate.Code)
	if found {
		d.catch(c)
	} else if d.ending().ReportsTo != "" {
		d.record(&events.EscalationRaised{Step: d.step(id), Code: escalate.Code})
		return
	}
	if d.Visit(id) != nil {
		d.leave(id, "")
	}
}
