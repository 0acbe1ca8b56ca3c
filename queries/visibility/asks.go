package visibility

import (
	"slices"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/events"
)

// Asks reports whether an open item, which may be as it was earlier, is the caller's to decide, and for whom if they
// are a delegate. Being an admin does not count.
func (v View) Asks(item *instance.Item) (onBehalfOf string, asks bool) {
	caller, state := v.gate.Caller, v.found.State
	barred := state.Barred(item, v.graph)
	if slices.Contains(barred, caller.ID) {
		return "", false
	}
	if caller.Holds(item) {
		return "", true
	}
	onBehalfOf = caller.ActsFor(state.DefinitionID, item)
	return onBehalfOf, onBehalfOf != "" && !slices.Contains(barred, onBehalfOf) && state.Delegable(item, v.graph)
}

// AsksAt reports whether a visit has such an item now.
func (v View) AsksAt(visit events.VisitID) bool {
	return slices.ContainsFunc(v.found.State.Items, func(item instance.Item) bool {
		if item.Visit != visit {
			return false
		}
		_, asks := v.Asks(&item)
		return asks
	})
}

// IsStart reports whether a node is the one at which the starter amends the request.
func (v View) IsStart(node string) bool {
	return v.graph.Top.Start != nil && v.graph.Top.Start.ID == node
}
