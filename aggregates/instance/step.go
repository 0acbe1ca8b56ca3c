package instance

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// act is what a node does when it is entered: leave at once, or record what it waits for. An error becomes an
// incident, so it must have recorded nothing that a retry would repeat.
func (d *decision) act(id events.VisitID, node *graph.Node) error {
	if err := d.beginStage(); err != nil {
		return err
	}
	if d.undo != nil && node.Type != model.Compensate && d.awaitUndo(id, node) {
		return nil
	}
	if node.Each != nil && !d.Visit(id).Run {
		return d.beginEach(id, node.Each)
	}
	switch spec := node.Spec.(type) {
	case *graph.Start, *graph.Gateway, *graph.Error, *graph.Escalation:
		d.leave(id, "")
	case *graph.Compensate:
		d.beginCompensate(id, node, spec)
	case *graph.End:
		d.beginEnd(id, spec)
	case *graph.Escalate:
		d.beginEscalate(id, spec)
	case *graph.Message:
		return d.beginMessage(id, spec)
	case *graph.Condition: // It is looked at whenever the instance comes to rest.
	case *graph.Call:
		return d.beginCall(id, spec)
	case *graph.CopyTo:
		return d.beginCopy(id, node, spec)
	case *graph.HTTP:
		return d.beginHTTP(id, spec)
	case *graph.Log:
		return d.beginLog(id, spec)
	case *graph.Scope:
		return d.beginScope(id, spec)
	case *graph.Send:
		return d.beginSend(id, spec)
	case *graph.Service:
		return d.beginService(id, spec)
	case *graph.Set:
		return d.beginSet(id, spec)
	case *graph.Task:
		return d.beginTask(id, node, spec)
	case *graph.Timer:
		return d.beginTimer(id, spec)
	default:
		return fmt.Errorf("a node of type %q cannot run", node.Type)
	}
	return nil
}

// enter records a new visit and gives its id.
func (d *decision) enter(entered *events.NodeEntered) events.VisitID {
	d.steps++
	entered.Visit = d.lastVisit + 1
	d.record(entered)
	return entered.Visit
}

// start runs a visit that has just been entered, and arms what is attached to it if it stays.
func (d *decision) start(id events.VisitID) {
	node := d.node(id)
	if len(node.Attached) == 0 && node.Body == nil {
		d.begin(id)
		return
	}
	d.inOrderSent(id, func() {
		d.begin(id)
		if v := d.Visit(id); v != nil && !v.Run {
			d.arm(node.Attached, v.Scope, id)
		}
	})
}

func (d *decision) begin(id events.VisitID) {
	if err := d.act(id, d.node(id)); err != nil {
		d.raise(id, events.StageBegin, err)
	}
}

// leave ends a visit with an outcome and splits into the lines for it.
func (d *decision) leave(id events.VisitID, outcome model.Outcome) {
	if err := d.beginStage(); err != nil {
		d.raiseLeaving(id, events.StageLeave, outcome, err)
		return
	}
	if d.Visit(id).Run {
		d.leaveRun(id, outcome)
		return
	}
	node := d.node(id)
	lines, err := d.split(id, node, normal(outcome))
	if err == nil && len(lines) > fewFacts {
		err = d.room(0, exitBytes(lines))
	}
	if err != nil {
		stage := events.StageLeave
		if errors.Is(err, errNoTimeoutLine) && node.Type == model.Task && node.Each == nil {
			stage = events.StageBegin // A retry offers the task again.
		}
		d.raiseLeaving(id, stage, outcome, err)
		return
	}
	d.close(id, outcome, lines)
	if outcome == model.Reject && len(lines) == 0 {
		d.cancel(d.everything(0, 0))
		d.record(&events.InstanceRejected{Ending: d.ending(), Node: node.ID})
	}
}

func exitsOf(lines []*graph.Line) (exits []events.Exit) {
	for _, line := range lines {
		exits = append(exits, events.Exit{Line: line.ID, To: line.To.ID})
	}
	return exits
}

// exitBytes is the size of the lines taken in the fact that ends a visit.
func exitBytes(lines []*graph.Line) (size int) {
	for _, line := range lines {
		size += len(`{"line":"","to":""},`) + len(line.ID) + len(line.To.ID)
	}
	return size
}

// close ends a visit, with what is attached to it or still listens inside it.
func (d *decision) close(id events.VisitID, outcome model.Outcome, lines []*graph.Line) {
	if node := d.node(id); len(node.Attached) > 0 || node.Body != nil {
		d.cancel(d.selectVisits(func(v *Visit) bool { return v.Watch > 0 && (v.Host == id || v.Scope == id) }))
	}
	exits := exitsOf(lines)
	last := len(d.facts) - 1
	entered, _ := d.facts[last].(*events.NodeEntered)
	d.record(&events.NodeLeft{Step: d.step(id), Outcome: outcome, Exits: exits})
	if entered != nil && entered.Visit == id {
		d.facts = append(d.facts[:last], &events.NodePassed{NodeEntered: *entered, Outcome: outcome, Exits: exits})
	}
}

var (
	errNoTimeoutLine = errors.New(`its time ran out, and it has no line with on: "timeout"`)
	errNoLineHolds   = errors.New(
		"no line's condition holds, and there is no default line; set the variables that they read, then retry")
)

// split gives the lines that a visit takes. There are none only if the node has none for the outcome.
func (d *decision) split(id events.VisitID, node *graph.Node, outcome model.Outcome) ([]*graph.Line, error) {
	if d.route != nil && d.route.From == node && d.route.On == outcome {
		route := d.route
		d.route = nil
		return []*graph.Line{route}, nil
	}
	return d.holding(id, node, outcome, node.Split == model.Or)
}

// holding gives the lines for an outcome whose conditions hold: all of them, or only the first.
func (d *decision) holding(
	id events.VisitID, node *graph.Node, outcome model.Outcome, all bool,
) ([]*graph.Line, error) {
	var lines, fallback []*graph.Line
	offered := false
	d.work += len(node.Out) / 4
	for _, line := range node.Out {
		if line.On != outcome {
			continue
		}
		offered = true
		if node.Split == model.And || node.Split == model.Race {
			lines = append(lines, line)
			continue
		}
		if line.Default {
			if all || fallback == nil {
				fallback = append(fallback, line)
			}
			continue
		}
		holds, err := d.holds(line.Condition, d.viewFrom(id))
		if err != nil {
			return nil, fmt.Errorf("line %q: %w", line.ID, err)
		}
		if holds {
			lines = append(lines, line)
			if !all {
				break
			}
		}
	}
	if node.Split == model.Race {
		// Of messages that came early, the first wins. With none kept the rank is the highest.
		rank := func(line *graph.Line) uint { return uint(d.keptIndex(line.To.Awaits())) }
		slices.SortStableFunc(lines, func(a, b *graph.Line) int { return cmp.Compare(rank(a), rank(b)) })
	}
	switch {
	case len(lines) > 0:
		return lines, nil
	case len(fallback) > 0:
		return fallback, nil
	case offered:
		return nil, errNoLineHolds
	case outcome == model.Timeout:
		return nil, errNoTimeoutLine
	}
	return nil, nil
}
