package instance

import (
	"cmp"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// RootActor is the actor of the root token, and SystemActor that of timers and subscribers. Neither is a person.
const (
	RootActor   = "admin"
	SystemActor = "system"
)

// ItemNotFound is the refusal for an item that does not exist, or that the caller may not know of.
func ItemNotFound(id string) error { return api.NotFound.Errorf("there is no work item %q", id) }

// heldItem gives an open item on which the caller may act. Its OnBehalfOf is set if they do so as a delegate.
func (d *decision) heldItem(number events.ItemNumber, verb string) (Item, error) {
	found := d.Item(number)
	if found == nil || !d.Caller.MaySee(d.State, found) {
		return Item{}, ItemNotFound(PartID(d.ID, number))
	}
	item := *found
	switch {
	case item.Status == api.ItemFinished:
		return item, api.WrongState.Errorf("cannot %s the work item: %s has already finished it", verb, item.By)
	case item.Status != api.ItemOpen:
		return item, api.WrongState.Errorf("cannot %s the work item: it is %s", verb, item.Status)
	}
	onBehalfOf, err := d.mayAct(d.Caller, found, verb)
	if err != nil {
		return item, err
	}
	item.OnBehalfOf = onBehalfOf
	if d.Suspended {
		return item, d.mustRun(verb + " the work item")
	}
	return item, nil
}

// isAmendment reports whether an open item asks the starter to amend a request that was sent back.
func (d *decision) isAmendment(item *Item) bool { return d.node(item.Visit).Type == model.Start }

func (d *decision) starterOnly(verb string) error {
	return api.Forbidden.Errorf("cannot %s the work item: only %s, who made this request, may amend it", verb, d.Starter)
}

// sibling is the opening of another item of the same task.
func (i Item) sibling() events.WorkItemOpened {
	i.CC = events.People{}
	return i.WorkItemOpened
}

// Claim makes the caller an item's assignee. A delegate claims it for the person who is away.
type Claim struct{ Item events.ItemNumber }

func (c Claim) decide(d *decision) error {
	item, err := d.heldItem(c.Item, "claim")
	if err != nil || item.Assignee == cmp.Or(item.OnBehalfOf, d.Caller.ID) {
		return err
	}
	if item.Assignee != "" {
		if _, err := d.mayAct(Caller{ID: d.Caller.ID}, &item, receive); err != nil {
			return err
		}
	}
	d.recordAct(item, &events.WorkItemClaimed{Item: item.Item})
	return nil
}

// Release opens an item to its candidates again.
type Release struct{ Item events.ItemNumber }

func (c Release) decide(d *decision) error {
	item, err := d.heldItem(c.Item, "release")
	if err != nil || item.Assignee == "" {
		return err
	}
	if d.isAmendment(&item) {
		return d.starterOnly("release")
	}
	if !d.releasable(&item) {
		return api.WrongState.Errorf("cannot release the work item: it is for %s alone; forward it instead", item.Assignee)
	}
	d.recordAct(item, &events.WorkItemReleased{Item: item.Item})
	return nil
}

// releasable reports whether an item has an assignee, and candidates to go back to.
func (d *decision) releasable(item *Item) bool {
	return item.Assignee != "" && d.Visit(item.Visit).task == nil && !isNobody(item.Candidates) && !d.isAmendment(item)
}

// Forward makes another person an item's assignee.
type Forward struct {
	Item        events.ItemNumber
	To, Comment string
}

func (c Forward) decide(d *decision) error {
	item, err := d.heldItem(c.Item, "forward")
	if err != nil || item.Assignee == c.To {
		return err
	}
	// An amendment that an earlier release let someone hand on can go back.
	if d.isAmendment(&item) && c.To != d.Starter {
		return d.starterOnly("forward")
	}
	if _, err := d.mayAct(Caller{ID: c.To}, &item, receive); err != nil {
		return err
	}
	d.recordAct(item, &events.WorkItemForwarded{Item: item.Item, To: c.To, Comment: c.Comment})
	return nil
}

// AddSigner opens one more item that the task needs.
type AddSigner struct {
	Item          events.ItemNumber
	User, Comment string
}

func (c AddSigner) decide(d *decision) error {
	item, err := d.heldItem(c.Item, "add a signer to")
	if err != nil {
		return err
	}
	if !d.takesSigners(&item) {
		return api.WrongState.Errorf(
			"cannot add a signer to %q: a vote, or a request that was sent back to its starter, takes none", item.Node)
	}
	if _, err := d.mayAct(Caller{ID: c.User}, &item, receive); err != nil {
		return err
	}
	if d.holdsAnother(item.Visit, c.User) {
		return duplicate(c.User, item)
	}
	if len(d.openItems(item.Visit)) >= MaxPeople || d.room(1, 0) != nil {
		return api.TooLarge.Errorf("the task %q has as many open items as it may", item.Node)
	}
	d.recordAct(item, &events.SignerAdded{Item: item.Item, User: c.User, Comment: c.Comment})
	d.openItemFor(c.User, item.sibling())
	return nil
}

func (d *decision) takesSigners(item *Item) bool {
	progress := d.Visit(item.Visit).task
	return d.node(item.Visit).Type == model.Task && (progress == nil || progress.mode != model.Vote)
}
