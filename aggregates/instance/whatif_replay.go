package instance

import (
	"maps"
	"slices"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// replay is the command that led to one append, addressed to the rerun. An append begins with what was done to the
// instance.
type replay struct {
	*rerun
	batch []events.Event
}

func (c replay) decide(d *decision) error {
	d.replaying = true
	for _, e := range c.batch {
		switch f := e.Fact.(type) {
		case *events.InstanceCancelled:
			return Cancel{Comment: f.Comment}.decide(d)
		case *events.InstanceDeleted, *events.InstanceMigrated:
			return Continue{}.decide(d) // The real command also took on a run that was paused.
		}
	}
	switch f := c.batch[0].Fact.(type) {
	case *events.InstanceCreated:
		return Create{Origin: f.Origin, Pending: true}.decide(d)
	case *events.InstanceStarted:
		choices := c.choices(d, d.Graph.Top.Start.ID)
		if f.Origin == nil {
			return Start{Choices: choices}.decide(d)
		}
		return Create{Origin: *f.Origin, Choices: choices, At: c.move().To}.decide(d)
	case *events.InstanceMoved:
		return c.move().decide(d)
	case *events.InstanceSuspended:
		return Suspend{}.decide(d)
	case *events.InstanceResumed:
		return Resume{}.decide(d)
	case *events.InstanceRetried:
		return Retry{}.decide(d)
	case *events.RunContinued:
		return Continue{}.decide(d)
	case *events.VariablesPatched, *events.VariablesRemoved:
		return c.patch().decide(d)
	case *events.MessageReceived:
		return Deliver{Name: f.Name, Variables: f.Variables, Broadcast: f.Broadcast}.decide(d)
	case *events.DelegateActed:
		d.Caller.Delegations = []Delegation{{User: f.For}}
		return replay{rerun: c.rerun, batch: c.batch[1:]}.decide(d)
	case *events.ConnectionCalled:
		return c.onVisit(d, c.batch[1].Fact)
	case events.ItemChange:
		return c.onItem(d, f)
	}
	return c.onVisit(d, c.batch[0].Fact)
}

// move is the one that this append makes, if it makes one.
func (c replay) move() (move Move) {
	for _, e := range c.batch {
		if moved, ok := e.Fact.(*events.InstanceMoved); ok {
			for _, node := range moved.From {
				move.From = append(move.From, c.rename(node))
			}
			for _, node := range moved.To {
				move.To = append(move.To, c.rename(node))
			}
		}
	}
	return move
}

func (c replay) patch() (patch Patch) {
	for _, e := range c.batch {
		switch f := e.Fact.(type) {
		case *events.VariablesPatched:
			patch.Variables = f.Variables
		case *events.VariablesRemoved:
			patch.Remove = f.Names
		}
	}
	return patch
}

// choices are those that were made in this append, as far as the draft still leaves them to that node.
func (c replay) choices(d *decision, chooser string) (choices api.Choices) {
	node := d.Graph.Node(chooser)
	for _, e := range c.batch {
		if made, ok := e.Fact.(*events.ChoicesMade); ok && node != nil {
			asked := func(task string) bool { return slices.Contains(node.Chooses, d.Graph.Node(task)) }
			choices = api.Choices{
				Executors: only(made.Executors, asked), Deadlines: only(made.Deadlines, asked),
				Counts: only(made.Counts, asked), Route: made.Route,
			}
		}
	}
	return choices
}

func only[V any](all map[string]V, wanted func(string) bool) map[string]V {
	some := maps.Clone(all)
	maps.DeleteFunc(some, func(key string, _ V) bool { return !wanted(key) })
	return some
}

func (c replay) onItem(d *decision, fact events.ItemChange) error {
	item, err := c.twinItem(fact.Changes()[0])
	if err != nil {
		return err
	}
	switch f := fact.(type) {
	case *events.WorkItemFinished:
		finish := api.Finish{
			Outcome: f.Outcome, Comment: f.Comment, Variables: f.Variables, Choices: c.choices(d, d.Item(item).Node),
		}
		return Finish{Item: item, Finish: finish}.decide(d)
	case *events.WorkItemClaimed:
		return Claim{Item: item}.decide(d)
	case *events.WorkItemReleased:
		return Release{Item: item}.decide(d)
	case *events.WorkItemForwarded:
		return Forward{Item: item, To: f.To}.decide(d)
	case *events.WorkItemsHandedOver:
		return HandOver{Item: item, From: f.From, To: f.To}.decide(d)
	case *events.SignerAdded:
		return AddSigner{Item: item, User: f.User, Comment: f.Comment}.decide(d)
	case *events.WorkItemReturned:
		return Return{Item: item, To: c.rename(f.To)}.decide(d)
	}
	return nil
}

// onVisit repeats what a timer, a worker or a child did. If the rerun does not wait for it, the comparison shows
// the difference.
func (c replay) onVisit(d *decision, fact events.Fact) error {
	stepped, ok := fact.(events.Stepped)
	if !ok {
		return nil
	}
	if c.was.IsUndo(stepped.Where().Visit) {
		return c.onUndo(d, fact)
	}
	if late := c.was.lateJob(stepped.Where().Visit); late != nil {
		return c.onLateJob(d, late, fact)
	}
	v := c.twinVisit(stepped.Where().Visit)
	if v == nil {
		return nil
	}
	switch f := fact.(type) {
	case *events.TimerFired, *events.DeadlinePassed:
		if !v.Due.IsZero() && (!c.isDeadline(v) || !v.Due.After(d.Now)) {
			d.fireTimer(v.Visit)
		}
	case *events.JobActivated:
		// A lease matters only if the job is cut short, and can be undone.
		if v.Job != nil && d.node(v.Visit).Undo() != nil {
			d.record(edited(f, func(f *events.JobActivated) { f.Step = v.Step }))
		}
	case *events.JobCompleted, *events.JobFailed:
		return c.onJob(d, v, f)
	case *events.UndoExpected:
		if v.Call != nil {
			return ExpectUndo{Visit: v.Visit, ChildID: v.Call.ChildID}.decide(d)
		}
	case *events.DeliveryConfirmed:
		return ConfirmDelivery{Visit: v.Visit}.decide(d)
	case *events.ChildEnded:
		if ended := *f; v.Call != nil {
			ended.Step = v.Step
			return d.hearChild(&ended, Provenance{}, c.keptChildUndo())
		}
	case *events.ChildThrew:
		if v.Call != nil {
			return CatchFromChild{Visit: v.Visit, ChildID: v.Call.ChildID, Code: f.Code, Escalation: f.Escalation}.decide(d)
		}
	case *events.CallFailed:
		if v.Call != nil {
			d.loseChild(v.Visit, f.Message, c.keptChildUndo())
		}
	}
	return nil
}

// onJob repeats a worker's report.
func (c replay) onJob(d *decision, v *Visit, fact events.Fact) error {
	if v.Job == nil {
		return nil
	}
	switch f := fact.(type) {
	case *events.JobCompleted:
		return d.completeJob(v.Visit, f.Variables)
	case *events.JobFailed:
		if len(c.batch) > 1 {
			if set, found := c.batch[1].Fact.(*events.VariablesSet); found && set.Visit == f.Visit {
				return d.throwWith(v.Visit, f.Message, f.Error, set.Variables)
			}
		}
		_, isRequest := graph.ConnectionOf(f.Type)
		if isRequest && f.Error == "" && f.RetryAt.IsZero() {
			d.giveUpRequest(v.Visit, f.Message)
		} else {
			d.failJob(v.Visit, f.Message, f.Error)
		}
	}
	return nil
}

// twinVisit finds the visit in the rerun that stands for one of the real run: the same node, and the same rank
// among that node's visits.
func (r *rerun) twinVisit(id events.VisitID) *Visit {
	actual := r.was.Visit(id)
	if actual == nil {
		return nil
	}
	rank := slices.Index(r.was.selectVisits(func(v *Visit) bool { return v.Node == actual.Node }).visits, id)
	node := r.rename(actual.Node)
	if twins := r.now.selectVisits(func(v *Visit) bool { return v.Node == node }).visits; rank < len(twins) {
		return r.now.Visit(twins[rank])
	}
	return nil
}

// twinItem does the same for an open item, preferring one with the same assignee.
func (r *rerun) twinItem(number events.ItemNumber) (events.ItemNumber, error) {
	actual := r.was.Item(number)
	if v := r.twinVisit(actual.Visit); v != nil {
		twins := r.now.openItems(v.Visit)
		if rank := slices.Index(r.was.openItems(actual.Visit), number); rank < len(twins) &&
			r.now.Item(twins[rank]).Assignee == actual.Assignee {
			return twins[rank], nil
		}
		for _, twin := range twins {
			if r.now.Item(twin).Assignee == actual.Assignee {
				return twin, nil
			}
		}
		if len(twins) > 0 {
			return twins[0], nil
		}
	}
	return 0, api.WrongState.Errorf("no work item would have been open at %q", actual.Node)
}
