package instance

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// Env is all that a decision may know beyond the state and the command.
type Env struct {
	Now    time.Time
	Caller Caller
	// Graph is the compiled model of the version that the instance runs.
	Graph     *graph.Graph
	Directory Directory
	// KnownUsers refuses to give work to people who are not registered.
	KnownUsers bool
	// Uploads is nil where no files are kept.
	Uploads Uploads
	// preview is set for a decision that is only tried.
	preview *preview
}

// Directory answers questions about people. If it fails, so does the command.
type Directory interface {
	// Manager is empty for someone who has none.
	Manager(user string) (string, error)
	// Members are a group's enabled users, by id. The group may be an [events.DepartmentGroup].
	Members(group string) ([]string, error)
	Organisation
}

// Command is a request to an instance.
type Command interface {
	decide(d *decision) error
}

// Decide runs a command, and the instance after it up to its next wait, or until it is [State.Paused]. It returns
// the facts and the state that they lead to, and leaves s as it is. A command that has nothing to do gives no facts.
func Decide(s *State, command Command, env Env) ([]events.Fact, *State, error) {
	d := newDecision(s, env)
	if err := d.run(command); err != nil {
		return nil, nil, err
	}
	if len(d.facts) == 0 {
		return nil, s, nil
	}
	return d.facts, d.State, nil
}

// decision is a command at work on its own copy of the state, which follows each fact as it is recorded.
type decision struct {
	*State
	Env
	facts []events.Fact
	budget
	pausing
	people consulted
	// route is the line that a person has just chosen.
	route *graph.Line
	// holdsKept makes message nodes wait, even for a message that is kept.
	holdsKept bool
	// replaying is set in a what-if, whose people and files were looked up when it really happened.
	replaying bool
	// broken is set if a recorded fact could not be applied.
	broken error
}

func newDecision(s *State, env Env) *decision {
	return &decision{
		State: s.Clone(), Env: env, facts: make([]events.Fact, 0, 6), people: consulted{Directory: env.Directory},
		pausing: s.nextRun(),
	}
}

func (d *decision) run(command Command) error {
	switch command.(type) {
	case Create, Import, replay:
	default:
		if !d.Exists() {
			return NotFound(d.ID)
		}
	}
	inputs, version := d.Values, d.Version
	err := command.decide(d)
	switch {
	case err != nil || len(d.facts) == 0 || d.Deleted:
	case d.Phase == api.StatusRunning:
		d.settle()
	default:
		d.undoNext()
	}
	if err == nil {
		d.followTitle(inputs, version)
	}
	if d.people.failure != nil {
		return d.people.failure
	}
	if err != nil {
		return err
	}
	d.recordReadings()
	d.recordPause()
	return d.broken
}

func (d *decision) record(fact events.Fact) {
	d.facts = append(d.facts, fact)
	if err := d.Apply(fact, d.Now, d.Caller.ID); err != nil {
		d.broken = cmp.Or(d.broken, err)
	}
}

// NotFound is the refusal for an instance that does not exist, or that the caller may not know of.
func NotFound(id string) error { return api.NotFound.Errorf("there is no instance %q", id) }

// node is the node of a live visit.
func (d *decision) node(id events.VisitID) *graph.Node { return d.Graph.Node(d.Visit(id).Node) }

// step names a live visit in a fact.
func (d *decision) step(id events.VisitID) events.Step { return d.Visit(id).Step }

// raise stops a visit with an incident, or postpones it if this append has no room for its step or for the incident.
func (d *decision) raise(id events.VisitID, stage events.Stage, cause error) {
	d.raiseLeaving(id, stage, "", cause)
}

// raiseLeaving is raise for a visit that has its outcome.
func (d *decision) raiseLeaving(id events.VisitID, stage events.Stage, outcome model.Outcome, cause error) {
	if errors.Is(cause, errPause) || d.size() > postponeBytes {
		d.postpone(id, stage, outcome)
		return
	}
	message := clip(cause.Error())
	d.payload += len(message)
	d.record(&events.IncidentRaised{Step: d.step(id), Stage: stage, Outcome: outcome, Message: message})
}

// MaxTextBytes bounds a comment, a worker's message, a name or a key.
const MaxTextBytes = 16 << 10

func clip(message string) string {
	return fmt.Sprintf("%.2000s", strings.ToValidUTF8(message, "\uFFFD"))
}

// mustRun refuses a command that needs the instance to be under way.
func (d *decision) mustRun(verb string) error {
	switch {
	case d.Phase != api.StatusRunning:
		return d.wrongState(verb)
	case d.Suspended:
		return api.Suspended.Errorf("cannot %s: instance %q is suspended; resume it first", verb, d.ID)
	}
	return nil
}

func (d *decision) wrongState(verb string) error {
	return api.WrongState.Errorf("cannot %s: instance %q is %s", verb, d.ID, d.Status())
}

// normal is the outcome as lines spell it: approving is the normal one.
func normal(outcome model.Outcome) model.Outcome {
	if outcome == model.Approve {
		return ""
	}
	return outcome
}
