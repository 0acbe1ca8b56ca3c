package instance

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// settle runs the instance until everything in it waits, or the run pauses. What is left to do is
// read from the state, so a step never has to know what follows it.
func (d *decision) settle() {
	d.continueRun()
	for d.Phase == api.StatusRunning && !d.Suspended && !d.pauses && d.people.failure == nil {
		if !d.passUndoGate() && !d.moveToken() && !d.repeat() && !d.passOrJoin() && !d.meetCondition() &&
			!d.closeScope() {
			break
		}
		d.work += (len(d.Visits) + len(d.Tokens) + len(d.Items) + len(d.Incidents)) / entriesPerUnit
		// Ending scopes and raising incidents enter no node, and count all the same.
		d.pauses = d.pauses || d.size() > postponeBytes || d.work > pauseWork+maxStageWork
	}
	d.undoNext()
	switch faulted := len(d.Incidents) > 0 && !d.Ended(); {
	case faulted && !d.Faulted:
		d.record(&events.InstanceFaulted{})
	case !faulted && d.Faulted:
		d.record(&events.InstanceRecovered{})
	}
}

// place is a node within one run of its scope.
type place struct {
	scope events.VisitID
	node  string
}

// moveToken starts the node of the oldest token that needs no look at the other branches.
func (d *decision) moveToken() bool {
	var incomplete []place
	for _, token := range d.Tokens {
		at, node := place{token.Scope, token.To}, d.Graph.Node(token.To)
		d.work++
		if token.halted || node.Join == model.Or {
			continue
		}
		taken := []events.TokenID{token.TokenID}
		if node.Join == model.And && !d.onLoop(token) {
			if slices.Contains(incomplete, at) {
				continue
			}
			taken = d.allArrivals(at)
			if taken == nil {
				incomplete = append(incomplete, at)
				continue
			}
		}
		d.arrive(at, taken, node.Join == model.First && !d.onLoop(token))
		return true
	}
	return false
}

func (d *decision) onLoop(token Token) bool {
	line := d.Graph.Line(token.Line)
	return line != nil && line.Loop
}

// passOrJoin starts an or join that no other token can still reach.
func (d *decision) passOrJoin() bool {
	var waiting []place
	for _, token := range d.Tokens {
		at, node := place{token.Scope, token.To}, d.Graph.Node(token.To)
		d.work++
		if token.halted || node.Join != model.Or || slices.Contains(waiting, at) {
			continue
		}
		taken, empty := d.arrivals(at, true)
		if rivals := d.upstream(at, empty); rivals.any() {
			waiting = append(waiting, at)
			continue
		}
		d.arrive(at, taken, false)
		return true
	}
	return false
}

// allArrivals gives the tokens that start an and join, or nil if a line has none yet. It counts first, since a wide
// join is looked at after every step of its branches.
func (d *decision) allArrivals(at place) []events.TokenID {
	lines, missing := d.Graph.Node(at.node).In, 0
	for _, line := range lines {
		if !line.Loop {
			missing++
		}
	}
	for i := range d.Tokens {
		if d.Tokens[i].Scope == at.scope && d.Tokens[i].To == at.node {
			missing--
		}
	}
	d.work += (len(lines) + len(d.Tokens)) / entriesPerUnit
	if missing > 0 {
		return nil
	}
	taken, empty := d.arrivals(at, false)
	if len(empty) > 0 {
		return nil
	}
	return taken
}

// arrivals gives the oldest token on each of a join's lines, and the lines that have none.
func (d *decision) arrivals(at place, loops bool) (taken []events.TokenID, empty []*graph.Line) {
	oldest := map[string]events.TokenID{}
	for _, token := range slices.Backward(d.Tokens) {
		if token.Scope == at.scope && token.To == at.node && !token.halted {
			oldest[token.Line] = token.TokenID
		}
	}
	lines := d.Graph.Node(at.node).In
	d.work += len(d.Tokens)/entriesPerUnit + 2*len(oldest) + len(lines)
	for _, line := range lines {
		if line.Loop && !loops {
			continue
		}
		if token, arrived := oldest[line.ID]; arrived {
			taken = append(taken, token)
		} else {
			empty = append(empty, line)
		}
	}
	return taken, empty
}

// arrive consumes tokens and starts their node. The winner of a first join cancels the rest.
func (d *decision) arrive(at place, taken []events.TokenID, wins bool) {
	node := d.Graph.Node(at.node)
	if err := d.mayEnter(len(node.Attached)); errors.Is(err, errPause) {
		d.pauses = true
		return
	} else if err != nil {
		d.halt(at, taken, err)
		return
	}
	if wins {
		forward := slices.DeleteFunc(slices.Clone(node.In), func(line *graph.Line) bool { return line.Loop })
		losers := d.upstream(at, forward)
		for _, token := range d.Tokens {
			if token.Scope == at.scope && token.To == at.node && token.TokenID != taken[0] {
				losers.tokens = append(losers.tokens, token.TokenID)
			}
		}
		d.cancel(losers)
	}
	d.start(d.enter(&events.NodeEntered{Step: events.Step{Node: at.node}, Scope: at.scope, Tokens: taken}))
}

// halt stops, under one incident, every token that could move at once.
func (d *decision) halt(at place, taken []events.TokenID, cause error) {
	halted, named := slices.Clone(taken), values.SetOf(taken)
	for _, token := range d.Tokens {
		if join := d.Graph.Node(token.To).Join; !token.halted && !named[token.TokenID] && join != model.And &&
			join != model.Or {
			halted = append(halted, token.TokenID)
		}
	}
	d.record(&events.TokensHalted{Tokens: halted})
	if !slices.ContainsFunc(d.Incidents, func(i *events.IncidentRaised) bool { return i.Stage == events.StageHalt }) {
		d.record(&events.IncidentRaised{
			Step: events.Step{Node: at.node}, Scope: at.scope, Stage: events.StageHalt, Message: cause.Error(),
		})
	}
}

// closeScope ends the innermost scope in which nothing is left, the instance
// last, or reports one in which only parked tokens are.
func (d *decision) closeScope() bool {
	busy := map[events.VisitID]bool{}
	d.work += 3 * len(d.Incidents)
	for _, incident := range d.Incidents {
		if incident.Visit == 0 {
			busy[incident.Scope] = true
		} else if incident.Stage != events.StageDeadline {
			busy[incident.Visit] = true
		}
	}
	for _, token := range d.Tokens {
		if token.halted {
			busy[token.Scope] = true
		}
	}
	// A visit comes after the scope that holds it.
	for i := range slices.Backward(d.Visits) {
		v := &d.Visits[i]
		if v.Watch > 0 {
			continue
		}
		d.work++
		busy[v.Scope] = true
		if !busy[v.Visit] && v.each == nil && d.Graph.Node(v.Node).Body != nil {
			if !d.reportParked(v.Visit) {
				d.leave(v.Visit, v.Outcome)
			}
			return true
		}
	}
	if !busy[0] && !d.reportParked(0) {
		d.complete()
	}
	return false
}

func (d *decision) reportParked(scope events.VisitID) bool {
	i := slices.IndexFunc(d.Tokens, func(t Token) bool { return t.Scope == scope })
	if i < 0 {
		return false
	}
	at := place{scope, d.Tokens[i].To}
	_, empty := d.arrivals(at, false)
	sources := make([]string, len(empty))
	for i, line := range empty {
		sources[i] = fmt.Sprintf("%q", line.From.ID)
	}
	message := fmt.Sprintf("the join waits for a token from %s, and none can come any more; "+
		"move the instance to the join, migrate it to a mended version, or cancel it", strings.Join(sources, ", "))
	d.record(&events.IncidentRaised{
		Step: events.Step{Node: at.node}, Scope: scope, Stage: events.StageJoin, Message: clip(message),
	})
	return true
}
