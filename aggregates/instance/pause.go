package instance

import (
	"errors"
	"fmt"
	"slices"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// A run is all that an instance does from one wait to the next. One that is too long for a command's budget pauses,
// and goes on in a further append: with Continue, or with whichever command comes first.

const (
	// MaxAppends is how many appends one run may fill.
	MaxAppends = 64
	// maxLoopAppends is how many it may fill if it is going round a loop.
	maxLoopAppends = 4
)

// errPause stops a step that is to be taken in the next append.
var errPause = errors.New("it is more than one command may do")

// Paused reports whether a run is waiting for [Continue]. That of a suspended instance goes on when it is resumed.
func (s *State) Paused() bool { return s.pause != nil && !s.Suspended && !s.Deleted }

// Continue takes a paused run on. It does nothing if there is none.
type Continue struct{}

func (Continue) decide(d *decision) error {
	d.continueRun()
	return nil
}

// pausing is what a decision knows of the run that it belongs to.
type pausing struct {
	// earlier is the pause that the decision follows. In a run's first append it has only From.
	earlier events.RunPaused
	// firstVisit is the first that the decision enters.
	firstVisit events.VisitID
	// pauses is set once something has been left to the next append.
	pauses    bool
	postponed []events.Postponed
	// loop is what was found when lastVisit was loopAsOf.
	loop     loop
	loopAsOf events.VisitID
}

func (s *State) nextRun() pausing {
	run := pausing{earlier: events.RunPaused{From: s.lastVisit + 1}, firstVisit: s.lastVisit + 1}
	if s.pause != nil {
		run.earlier = *s.pause
	}
	return run
}

func (d *decision) continueRun() {
	if !d.Paused() {
		return
	}
	d.record(&events.RunContinued{})
	for _, step := range d.earlier.Steps {
		if step.Route != "" {
			d.route = d.Graph.Line(step.Route)
		}
		d.redo(step.Visit, step.Stage, step.Outcome)
	}
}

// redo takes a visit on from a stage at which it was stopped or postponed, if it is still live.
func (d *decision) redo(id events.VisitID, stage events.Stage, outcome model.Outcome) {
	v := d.Visit(id)
	if v == nil {
		return
	}
	switch stage {
	case events.StageBegin:
		d.begin(id)
	case events.StageLeave:
		// A listener may have brought a scope to life again. It is left as soon as it is found empty.
		if v.each != nil || d.node(id).Body == nil {
			d.leave(id, outcome)
		}
	case events.StageDeadline:
		d.escalate(id)
	case events.StageOutputs:
		d.takeOutputs(id)
	}
}

// postpone leaves a stage of a visit to the next append.
func (d *decision) postpone(id events.VisitID, stage events.Stage, outcome model.Outcome) {
	step := events.Postponed{Visit: id, Stage: stage, Outcome: outcome}
	if d.route != nil && d.route.From == d.node(id) {
		step.Route = d.route.ID
	}
	d.pauses, d.postponed = true, append(d.postponed, step)
}

func (s *State) isPostponed(id events.VisitID) bool {
	return s.pause != nil && slices.ContainsFunc(s.pause.Steps, func(p events.Postponed) bool { return p.Visit == id })
}

// recordPause ends a decision that has left something undone.
func (d *decision) recordPause() {
	if !d.pauses || d.Ended() {
		return
	}
	paused := &events.RunPaused{From: d.earlier.From, Appends: d.earlier.Appends + 1, Steps: d.postponed}
	if d.pause != nil {
		// The instance is suspended, so what was left before is left still.
		paused.Steps = slices.Concat(d.pause.Steps, d.postponed)
	}
	d.record(paused)
}

// overrun says what becomes of a run that has used up the command's budget: errPause, or the cause of an incident.
func (d *decision) overrun() error {
	const loopCure = "end the loop or put a timer in it, then retry"
	appends := d.earlier.Appends + 1
	if appends > MaxAppends {
		return fmt.Errorf("it filled %d appends without waiting; retry to go on", MaxAppends)
	}
	switch loop := d.findLoop(); {
	case 2*loop.recent < max(d.steps, 1):
		return errPause // Most of what it did was new, so it is only long.
	case loop.steps >= d.stepLimit() || d.steps >= d.stepLimit():
		return fmt.Errorf("it took %d steps without waiting; %s", max(loop.steps, d.steps), loopCure)
	case appends < maxLoopAppends:
		return errPause
	case d.work > pauseWork:
		return fmt.Errorf(
			"its loop did the work of %d commands without waiting, in its expressions or on large variables; %s",
			appends, loopCure)
	}
	return fmt.Errorf("its loop filled %d appends without waiting; %s", appends, loopCure)
}
