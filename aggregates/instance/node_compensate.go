package instance

import (
	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/events"
)

func (d *decision) beginCompensate(id events.VisitID, node *graph.Node, spec *graph.Compensate) {
	if d.HasUndo() {
		path, scope := lineage(d.allVisits()), d.compensatedScope(id, spec.Target)
		d.work += len(path) / entriesPerUnit
		d.owe(events.UndoForCompensate, func(work *undoable) bool { return path.covers(work.Visit, scope, spec.Target) })
	}
	if !d.awaitUndo(id, node) {
		d.leave(id, "")
	}
}

// compensatedScope is the visit within which a compensate node looks for work: the nearest that holds its target, so
// that one run of a repeating scope leaves the others alone. Without a target it is the node's own scope or, if that
// only handles a listener, the one which is listened to.
func (d *decision) compensatedScope(id events.VisitID, target string) events.VisitID {
	scope := d.Visit(id).Scope
	if target == "" {
		if scope != 0 && d.handlesListener(d.Visit(scope)) {
			return d.Visit(scope).Scope
		}
		return scope
	}
	for scope != 0 && !d.Graph.Node(target).Within(d.node(scope)) {
		scope = d.Visit(scope).Scope
	}
	return scope
}

// covers reports whether a visit lies within a scope and, if a target is named, is or lies within a visit to that.
func (l lineage) covers(id, scope events.VisitID, target string) bool {
	inScope, inTarget := scope == 0, target == ""
	for ; id != 0; id = l.visit(id).Scope {
		inScope, inTarget = inScope || id == scope, inTarget || l.visit(id).Node == target
	}
	return inScope && inTarget
}
