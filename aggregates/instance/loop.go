package instance

import (
	"github.com/flowledger/flowledger/events"
)

// maxCountedRuns is the most runs of a repeating node that pass for a list. More are as good as endless.
const maxCountedRuns = 20_000

// loop counts the steps into nodes that one scope, which has a way back, had already entered in this run. Each scope
// counts by itself, so that a short loop in each of many runs stays short.
type loop struct {
	// recent is how many of the steps this decision took.
	steps, recent int
}

// findLoop gives the loop in which this decision has taken the most steps.
func (d *decision) findLoop() loop {
	if d.loopAsOf != d.lastVisit {
		d.loop, d.loopAsOf = d.busiestLoop(), d.lastVisit
	}
	return d.loop
}

func (d *decision) busiestLoop() (busiest loop) {
	visits := lineage(d.allVisits())
	entered := map[place]bool{}
	// loopOf gives, for each visit that is a further turn of a loop or lies inside one, the scope that loops.
	loopOf, loops := map[events.VisitID]events.VisitID{}, map[events.VisitID]loop{}
	for id := d.earlier.From; id <= d.lastVisit; id++ {
		v := visits.visit(id)
		at := place{v.Scope, v.Node}
		scope, inLoop := loopOf[v.Scope]
		if !inLoop && entered[at] && d.mayLoop(visits, v) {
			scope, inLoop = v.Scope, true
		}
		entered[at] = true
		if !inLoop {
			continue
		}
		loopOf[id] = scope
		counted := loops[scope]
		counted.steps++
		if id >= d.firstVisit {
			counted.recent++
		}
		loops[scope] = counted
		if counted.recent > busiest.recent {
			busiest = counted
		}
	}
	return busiest
}

// mayLoop reports whether what holds a visit could come to its node again and again.
func (d *decision) mayLoop(visits lineage, v *Visit) bool {
	if v.Run {
		runs := visits.visit(v.Scope).each
		return runs != nil && (runs.Total < 0 || runs.Total > maxCountedRuns)
	}
	node := d.Graph.Node(v.Node)
	return node != nil && d.Graph.BodyAround(node).Cyclic
}
