package instance

import (
	"cmp"
	"slices"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// Create makes an instance, and starts it unless Pending.
type Create struct {
	// Origin holds the variables that the caller gave.
	Origin events.Origin
	// Seed is a package's data.
	Seed    model.Variables
	Choices api.Choices
	Pending bool
	// At are nodes to begin at, in place of the start.
	At []string
	// Unnamed means that the name is only the definition's, so that the model's title replaces it.
	Unnamed bool
	// Provenance comes with the variables of a call.
	Provenance Provenance
}

func (c Create) decide(d *decision) error {
	if d.Phase != "" {
		return IDTaken(d.ID)
	}
	origin, filled, err := d.fillInputs(c)
	if err != nil {
		return err
	}
	titled := c.Unnamed && d.Graph.Model.Title != "" && d.preview == nil
	if titled {
		origin.Name = cmp.Or(d.title(&State{Origin: origin, Values: merged(origin.Defaults, origin.Variables)}), origin.Name)
	}
	if c.Pending {
		d.record(&events.InstanceCreated{Origin: origin, Choices: events.Choices(c.Choices)})
	} else {
		d.record(&events.InstanceStarted{Origin: &origin})
	}
	if titled {
		d.record(&events.NamingChanged{ByTitle: true})
	}
	if err := d.adopt(c.Provenance); err != nil {
		return err
	}
	if err := d.recordFiles(filled.files); err != nil || c.Pending {
		return err
	}
	if len(c.At) > 0 {
		return d.launchAt(c.At, c.Choices)
	}
	return d.launch(c.Choices)
}

// IDTaken is the refusal for a new instance whose id is in use.
func IDTaken(id string) error {
	return api.AlreadyExists.Errorf("the id %q is taken, and ids are never used again; choose another", id)
}

// launch puts the first token into an instance that has just started.
func (d *decision) launch(choices api.Choices) error {
	entry := d.Graph.Top.Start
	if d.Trigger != nil {
		entry = cmp.Or(d.Graph.Node(d.Trigger.Node), entry)
	} else if d.Parent == nil {
		if err := d.choose(0, entry, "", choices); err != nil {
			return err
		}
	}
	d.open(d.Graph.Top, entry, 0)
	return nil
}

// Start starts a pending instance. Its choices add to those made when it was created.
type Start struct{ Choices api.Choices }

func (c Start) decide(d *decision) error {
	if err := d.mustOwn("start"); err != nil {
		return err
	}
	if d.Phase != api.StatusPending {
		return d.wrongState("start")
	}
	if err := d.recheckInputs(); err != nil {
		return err
	}
	choices := api.Choices{
		Executors: merged(d.choices.Executors, c.Choices.Executors),
		Deadlines: merged(d.choices.Deadlines, c.Choices.Deadlines),
		Counts:    merged(d.choices.Counts, c.Choices.Counts),
	}
	d.record(&events.InstanceStarted{})
	return d.launch(choices)
}

// mustOwn lets through admins, and the starter of an instance that is not a part of another.
func (d *decision) mustOwn(verb string) error {
	switch {
	case d.Caller.Admin || d.Caller.ID == d.Starter && d.Parent == nil:
		return nil
	case !d.Caller.MayRead(d.State):
		return NotFound(d.ID)
	case d.Caller.ID == d.Starter:
		return api.Forbidden.Errorf("instance %q is a part of %q; %s that one", d.ID, d.Parent.RootID, verb)
	}
	return api.Forbidden.Errorf("only its starter or an admin may %s instance %q", verb, d.ID)
}

// Cancel ends an instance with everything in it.
type Cancel struct{ Comment string }

func (c Cancel) decide(d *decision) error {
	if err := d.mayCancel(); err != nil {
		return err
	}
	d.cancel(d.everything(0, 0))
	d.record(&events.InstanceCancelled{Ending: d.ending(), Comment: c.Comment})
	return nil
}

func (d *decision) mayCancel() error {
	if err := d.mustOwn("cancel"); err != nil {
		return err
	}
	if d.Ended() {
		return d.wrongState("cancel")
	}
	last := d.Graph.Model.WithdrawUntil
	entered := func(v Visit) bool { return v.Node == last && v.Watch == 0 }
	if last != "" && !d.Caller.Admin && (slices.ContainsFunc(d.past, entered) || slices.ContainsFunc(d.Visits, entered)) {
		return api.WrongState.Errorf("cannot withdraw instance %q: it has reached %q; ask an admin to cancel it", d.ID,
			cmp.Or(d.Graph.Node(last).Name, last))
	}
	return nil
}

// MayCancel reports whether the caller could cancel the instance now.
func (s *State) MayCancel(g *graph.Graph, c Caller) bool {
	d := decision{State: s, Env: Env{Graph: g, Caller: c}}
	return (c.Admin || c.ID == s.Starter) && !s.Ended() && d.mayCancel() == nil
}

// Suspend holds an instance where it is.
type Suspend struct{}

func (Suspend) decide(d *decision) error {
	if d.Phase != api.StatusRunning || d.Suspended {
		return d.wrongState("suspend")
	}
	d.record(&events.InstanceSuspended{})
	return nil
}

// Resume lets a suspended instance go on.
type Resume struct{}

func (Resume) decide(d *decision) error {
	if !d.Suspended {
		return d.wrongState("resume")
	}
	d.record(&events.InstanceResumed{})
	d.takeReportsKeptWhileSuspended()
	d.useMessagesKeptWhileSuspended()
	return nil
}

// Retry repeats what failed in every step that has an incident. That of an undo may outlast the instance's end.
type Retry struct{}

func (Retry) decide(d *decision) error {
	if d.Status() != api.StatusFaulted && (!d.Ended() || !d.undoHasStopped()) {
		return d.wrongState("retry")
	}
	incidents, undoHadStopped := slices.Clone(d.Incidents), d.undoHasStopped()
	d.record(&events.InstanceRetried{})
	if undoHadStopped {
		d.retryUndo()
	}
	for _, incident := range incidents {
		d.redo(incident.Visit, incident.Stage, incident.Outcome)
	}
	return nil
}

// Delete removes an instance from every query. With OfVersions it does so only if the instance still runs one of them.
type Delete struct {
	OfVersions func(version int) bool `json:"-"`
}

func (c Delete) decide(d *decision) error {
	if c.OfVersions != nil && !c.OfVersions(d.Version) {
		return nil
	}
	d.cancel(d.everything(0, 0))
	d.record(&events.InstanceDeleted{Ending: d.ending(), HasChildren: d.calls > 0})
	return nil
}
