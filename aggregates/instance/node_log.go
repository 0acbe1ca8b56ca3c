package instance

import (
	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/events"
)

func (d *decision) beginLog(id events.VisitID, log *graph.Log) (err error) {
	logged := &events.Logged{Step: d.step(id)}
	if log.Text != "" {
		logged.Text, err = d.evalText(log.Text, d.viewFrom(id))
		if err != nil {
			return err
		}
	}
	d.record(logged)
	d.leave(id, "")
	return nil
}
