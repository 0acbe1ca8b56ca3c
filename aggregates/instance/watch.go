package instance

import (
	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// arm makes timers, messages and conditions watch a host, or with host 0 a scope. Errors
// and escalations need no visit until they catch something.
func (d *decision) arm(watchers []*graph.Node, scope, host events.VisitID) {
	for _, node := range watchers {
		if !node.Waits() {
			continue
		}
		id := d.watch(node, scope, host, 1)
		// A kept message fires at once, and may leave nothing to watch.
		if v := d.Visit(id); (v == nil || v.Watch == 0) && node.Interrupts() || d.Ended() {
			return
		}
	}
}

// armScope arms what listens in a scope and what is attached to it, for as long as it is live.
func (d *decision) armScope(id events.VisitID) {
	if d.Visit(id) != nil {
		d.arm(d.node(id).Body.Listeners, id, 0)
	}
	if v := d.Visit(id); v != nil {
		d.arm(d.node(id).Attached, v.Scope, id)
	}
}

func (d *decision) watch(node *graph.Node, scope, host events.VisitID, round int) events.VisitID {
	id := d.enter(&events.NodeEntered{Step: events.Step{Node: node.ID}, Scope: scope, Host: host, Watch: round})
	d.begin(id)
	return id
}

// fire moves on a timer or message whose wait has just ended. It takes the visit as it was while it waited.
func (d *decision) fire(was Visit) {
	id := was.Visit
	if d.Visit(id) == nil {
		return
	}
	node := d.node(id)
	if was.Watch == 0 {
		d.winRace(was)
	} else if node.Interrupts() {
		d.interrupt(was.Scope, was.Host, id)
	}
	d.leave(id, "")

	if was.Watch > 0 && !node.Interrupts() && firesAgain(node, was.Watch) && d.isLive(was.Host) && d.isLive(was.Scope) {
		d.watch(node, was.Scope, was.Host, was.Watch+1)
	}
}

// firesAgain reports whether a watcher has another round after this one. A condition has none, since it still holds.
func firesAgain(node *graph.Node, round int) bool {
	timer, isTimer := node.Spec.(*graph.Timer)
	return node.Type == model.Message || isTimer && timer.Repeats() && (timer.Times == 0 || round < timer.Times)
}

func (d *decision) isLive(id events.VisitID) bool { return id == 0 || d.Visit(id) != nil }

// interrupt cancels a watcher's host or, if it has none, all else in its scope.
func (d *decision) interrupt(scope, host, watcher events.VisitID) {
	if host == 0 {
		d.cancel(d.everything(scope, watcher))
	} else if d.Visit(host) != nil {
		d.cancel(selection{visits: []events.VisitID{host}})
	}
}

// winRace cancels the other branches of the race split that a visit came from, if it did.
func (d *decision) winRace(winner Visit) {
	if len(winner.Tokens) != 1 {
		return
	}
	came := winner.Tokens[0]
	if line := d.Graph.Line(came.Line); line == nil || line.From.Split != model.Race {
		return
	}
	d.cancel(d.selectBoth(
		func(v *Visit) bool {
			return v.Visit != winner.Visit && len(v.Tokens) == 1 && v.Tokens[0].From == came.From
		},
		func(t Token) bool { return t.From == came.From }))
}
