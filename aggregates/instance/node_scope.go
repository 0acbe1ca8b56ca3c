package instance

import (
	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/events"
)

func (d *decision) beginScope(id events.VisitID, scope *graph.Scope) error {
	if err := d.setLocals(id, scope); err != nil {
		return err
	}
	body := d.node(id).Body
	d.open(body, body.Start, id)
	return nil
}

// setLocals gives a scope its own variables, if there is room for them and for its listeners.
func (d *decision) setLocals(id events.VisitID, scope *graph.Scope) error {
	locals, err := d.evalAll(scope.Locals, d.viewFrom(id))
	if err != nil {
		return err
	}
	if err := d.admit(locals); err != nil {
		return err
	}
	if err := d.room(len(d.node(id).Body.Listeners), 0); err != nil {
		return err
	}
	if len(locals) > 0 {
		d.record(&events.VariablesSet{Step: d.step(id), Variables: locals, Local: true})
	}
	return nil
}

// open puts the first token into a scope or the instance, and arms its listeners.
func (d *decision) open(body *graph.Body, entry *graph.Node, scope events.VisitID) {
	d.inOrderSent(d.lastVisit+1, func() {
		d.start(d.enter(&events.NodeEntered{Step: events.Step{Node: entry.ID}, Scope: scope}))
		if d.isLive(scope) && !d.Ended() {
			d.arm(body.Listeners, scope, 0)
		}
	})
}
