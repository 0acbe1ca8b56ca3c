package instance

import (
	"cmp"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// Finish is a person's decision on a work item.
type Finish struct {
	Item events.ItemNumber
	api.Finish
}

func (c Finish) decide(d *decision) error {
	item, verdict, err := d.finish(c, true)
	if err != nil {
		return err
	}
	if verdict == "" {
		return nil
	}
	if d.decidesNode(item.Visit, verdict) {
		if err := d.choose(item.Visit, d.node(item.Visit), normal(verdict), c.Choices); err != nil {
			return err
		}
	}
	d.conclude(item.Visit, verdict, api.ItemCancelled)
	return nil
}

// Needs says which choices a finish would have to make, even before its form is filled in.
func Needs(s *State, finish Finish, env Env) ([]api.Need, error) {
	d := newDecision(s.Fork(), env)
	if !d.Exists() {
		return nil, NotFound(d.ID)
	}
	item, verdict, err := d.finish(finish, false)
	if err != nil || verdict == "" || !d.decidesNode(item.Visit, verdict) {
		return nil, err
	}
	return d.needs(item.Visit, d.node(item.Visit), normal(verdict), finish.Choices.Route), d.people.failure
}

// finish records the decision, and gives the item as it was and the task's outcome if that is now known.
func (d *decision) finish(c Finish, complete bool) (Item, model.Outcome, error) {
	outcome := cmp.Or(c.Outcome, model.Approve)
	if outcome != model.Approve && outcome != model.Reject {
		return Item{}, "", api.InvalidRequest.Errorf(`the outcome is %.40q; it must be "approve" or "reject"`, outcome)
	}
	item, err := d.heldItem(c.Item, "finish")
	if err != nil {
		return item, "", err
	}
	if task := d.node(item.Visit).Task(); outcome == model.Reject && task != nil && task.NoReject {
		return item, "", api.InvalidRequest.Errorf("the task %.130q can only be completed, not rejected", item.Node)
	}
	filled, approves, before := d.fillerAt(item.Visit), outcome == model.Approve, d.Values
	variables, err := filled.fillForm(d.node(item.Visit), c.Variables, approves, complete && approves)
	if err != nil {
		return item, "", err
	}
	if d.node(item.Visit).Type == model.Start && approves && d.preview == nil {
		if err := d.checkAmendment(variables); err != nil {
			return item, "", err
		}
	}
	d.recordAct(item,
		&events.WorkItemFinished{Item: item.Item, Outcome: outcome, Comment: c.Comment, Variables: variables})
	if err := filled.recordRest(); err != nil {
		return item, "", err
	}
	if err := d.recordChanges(item.Item, before); err != nil {
		return item, "", err
	}
	return item, d.afterDecision(item, outcome), nil
}

// decidesNode reports whether the visit's outcome is the node's: it is, unless other runs follow.
func (d *decision) decidesNode(id events.VisitID, outcome model.Outcome) bool {
	v := d.Visit(id)
	if !v.Run {
		return true
	}
	ends, _ := d.endsRuns(id, outcome)
	progress := d.Visit(v.Scope).each
	return ends || progress.done+1 == progress.Total
}
