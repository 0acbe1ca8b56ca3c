package instance

import (
	"errors"
	"fmt"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/events"
)

// meetCondition moves on the oldest condition node whose expression holds. All are looked at as one stage, and only
// when no token can move, so that they cannot keep a run from getting on.
func (d *decision) meetCondition() bool {
	if !d.Graph.HasConditions() {
		return false
	}
	if errors.Is(d.beginStage(), errPause) {
		d.pauses = true
		return true
	}
	for _, v := range d.Visits {
		condition, isCondition := d.Graph.Node(v.Node).Spec.(*graph.Condition)
		if !isCondition || v.awaitsUndo || d.hasIncident(v.Visit) {
			continue
		}
		value, err := d.eval(condition.When, d.viewFrom(v.Visit))
		switch {
		case err != nil:
			d.raise(v.Visit, events.StageBegin, err)
		case value == nil || value == false:
			continue
		case value == true:
			d.record(&events.ConditionMet{Step: v.Step})
			d.fire(v)
		default:
			d.raise(v.Visit, events.StageBegin,
				fmt.Errorf("the condition `%.200s` gave %s, not true or false", condition.When, describe(value)))
		}
		return true
	}
	return false
}
