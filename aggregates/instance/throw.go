package instance

import (
	"fmt"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// catcher is an error or escalation node, and where it would be entered.
type catcher struct {
	node        *graph.Node
	scope, host events.VisitID
}

// findCatcher looks outwards from a visit: at what is attached to it, then at the listeners beside it.
func (d *decision) findCatcher(from events.VisitID, nodeType model.NodeType, code string) (catcher, bool) {
	for v := d.Visit(from); v != nil; v = d.Visit(v.Scope) {
		if v.Run {
			continue
		}
		node := d.Graph.Node(v.Node)
		if found := matching(node.Attached, nodeType, code); found != nil {
			return catcher{node: found, scope: v.Scope, host: v.Visit}, true
		}
		if found := matching(d.Graph.BodyAround(node).Listeners, nodeType, code); found != nil && !d.handlesListener(v) {
			return catcher{node: found, scope: v.Scope}, true
		}
	}
	return catcher{}, false
}

// handlesListener reports whether a visit is a listener's handler, whose own errors go outwards.
func (d *decision) handlesListener(v *Visit) bool {
	if len(v.Tokens) != 1 {
		return false
	}
	line := d.Graph.Line(v.Tokens[0].Line)
	return line != nil && line.From.Listens
}

// matching prefers a node for exactly this code to one for any.
func matching(nodes []*graph.Node, nodeType model.NodeType, code string) (catchAll *graph.Node) {
	for _, node := range nodes {
		if node.Type != nodeType {
			continue
		}
		if caught := caughtBy(node); caught == code {
			return node
		} else if caught == "" && catchAll == nil {
			catchAll = node
		}
	}
	return catchAll
}

// caughtBy is the code that an error or escalation node is for, or empty for any.
func caughtBy(node *graph.Node) string {
	switch spec := node.Spec.(type) {
	case *graph.Error:
		return spec.Code
	case *graph.Escalation:
		return spec.Code
	}
	return ""
}

func (d *decision) catch(c catcher) {
	if c.node.Type == model.Error || c.node.Interrupts() {
		d.interrupt(c.scope, c.host, 0)
	}
	d.begin(d.enter(&events.NodeEntered{Step: events.Step{Node: c.node.ID}, Scope: c.scope, Host: c.host}))
}

// throw hands an error to its catcher, or raises an incident where it was thrown.
func (d *decision) throw(from events.VisitID, code, message string) {
	if c, found := d.findCatcher(from, model.Error, code); found {
		d.catch(c)
		return
	}
	incident := &events.IncidentRaised{
		Step: d.step(from), Stage: events.StageBegin, Message: fmt.Sprintf("nothing catches the error %.200q", code),
	}
	if message != "" {
		incident.Message = clip(incident.Message + ": " + message)
	}
	if d.ending().ReportsTo != "" {
		incident.Thrown = code
	}
	d.record(incident)
}
