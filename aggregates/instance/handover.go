package instance

import (
	"cmp"
	"slices"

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

// heldItem gives an open item on which the caller may act.
func (d *decision) heldItem(number events.ItemNumber, verb string) (Item, error) {
	found, caller := d.Item(number), d.Caller
	if found == nil || !caller.MaySee(d.State, found) {
		return Item{}, ItemNotFound(PartID(d.ID, number))
	}
	item := *found
	decides := verb == "finish" || verb == "claim"
	switch {
	case item.Status == api.ItemFinished:
		return item, api.WrongState.Errorf("cannot %s the work item: %s has already finished it", verb, item.By)
	case item.Status != api.ItemOpen:
		return item, api.WrongState.Errorf("cannot %s the work item: it is %s", verb, item.Status)
	case item.excludes(caller) && (decides || !caller.Admin):
		return item, api.Forbidden.Errorf("you started this request, so you may not %s its task %q", verb, item.Node)
	case !caller.Admin && !caller.Holds(&item) && item.Assignee != "":
		return item, api.Forbidden.Errorf("cannot %s the work item: it is assigned to %s", verb, item.Assignee)
	case !caller.Admin && !caller.Holds(&item):
		return item, api.Forbidden.Errorf("cannot %s the work item: %s is not one of its candidates", verb, caller.ID)
	case d.Suspended:
		return item, d.mustRun(verb + " the work item")
	case decides:
		return item, d.checkDecider(&item, verb)
	}
	return item, nil
}

// checkDecider refuses someone who holds an item, and still may not finish or claim it.
func (d *decision) checkDecider(item *Item, verb string) error {
	caller := d.Caller
	if caller.ID != d.Starter && (verb == "claim" || !caller.Admin) && d.isAmendment(item) {
		return d.starterOnly(verb)
	}
	if !item.Overdue {
		return nil
	}
	// An escalation offers all the late items to the same people, and each of those has one voice.
	voice := item.Voice(caller.ID)
	if voice == RootActor {
		return nil
	}
	if d.hasSigned(item.Visit, voice) || item.Assignee == "" && d.hasVoice(item.Visit, voice) {
		return api.DuplicateSigner.Errorf("%s already has a voice in %q; forward this item to someone who has none", voice,
			cmp.Or(item.Name, item.Node))
	}
	return nil
}

// isAmendment reports whether an open item asks the starter to amend a request that was sent back.
func (d *decision) isAmendment(item *Item) bool { return d.node(item.Visit).Type == model.Start }

func (d *decision) starterOnly(verb string) error {
	return api.Forbidden.Errorf("cannot %s the work item: only %s, who made this request, may amend it", verb, d.Starter)
}

// excludes reports whether the caller is, or is acted for by, the person who may never act on the item.
func (i *Item) excludes(caller Caller) bool {
	return i.Excluded != "" && i.Excluded != RootActor && (caller.ID == i.Excluded || caller.Via == i.Excluded)
}

// sibling is the opening of another item of the same task.
func (i Item) sibling() events.WorkItemOpened {
	i.CC = events.People{}
	return i.WorkItemOpened
}

// Claim makes the caller an item's assignee.
type Claim struct{ Item events.ItemNumber }

func (c Claim) decide(d *decision) error {
	item, err := d.heldItem(c.Item, "claim")
	if err != nil || item.Assignee == d.Caller.ID {
		return err
	}
	if item.Assignee != "" {
		if err := d.checkNewcomer(item, d.Caller.ID); err != nil {
			return err
		}
	}
	d.record(&events.WorkItemClaimed{Item: item.Item})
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
	d.record(&events.WorkItemReleased{Item: item.Item})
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
	if err := d.checkNewcomer(item, c.To); err != nil {
		return err
	}
	d.record(&events.WorkItemForwarded{Item: item.Item, To: c.To, Comment: c.Comment})
	return nil
}

// AddSigner opens one more item that the task needs.
type AddSigner struct {
	Item events.ItemNumber
	User string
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
	if err := d.checkNewcomer(item, c.User); err != nil {
		return err
	}
	if d.holdsAnother(item.Visit, c.User) {
		return duplicate(c.User, item)
	}
	if len(d.openItems(item.Visit)) >= MaxPeople || d.room(1, 0) != nil {
		return api.TooLarge.Errorf("the task %q has as many open items as it may", item.Node)
	}
	d.record(&events.SignerAdded{Item: item.Item, User: c.User})
	d.openItemFor(c.User, item.sibling())
	return nil
}

func (d *decision) takesSigners(item *Item) bool {
	progress := d.Visit(item.Visit).task
	return d.node(item.Visit).Type == model.Task && (progress == nil || progress.mode != model.Vote)
}

// checkNewcomer refuses a person who may not join an item's task.
func (d *decision) checkNewcomer(item Item, person string) error {
	if person == item.Excluded {
		return api.Forbidden.Errorf("%s started this request, and may not act on its task %q", person, item.Node)
	}
	if d.hasVoice(item.Visit, person) {
		return duplicate(person, item)
	}
	return nil
}

// hasVoice reports whether a person has signed a task or is due to. A pool's items, which one person may all do,
// are no voices.
func (d *decision) hasVoice(visit events.VisitID, person string) bool {
	if progress := d.Visit(visit).task; progress != nil && slices.Contains(progress.queue, person) {
		return true
	}
	return d.hasSigned(visit, person) || !d.isPool(visit) && d.holdsAnother(visit, person)
}

func (d *decision) hasSigned(visit events.VisitID, person string) bool {
	if progress := d.Visit(visit).task; progress != nil {
		return slices.Contains(progress.signed, person)
	}
	return !d.isPool(visit) && slices.ContainsFunc(d.closed, func(item Item) bool {
		return item.Visit == visit && item.Status == api.ItemFinished && item.Voice(item.By) == person
	})
}

func (d *decision) isPool(visit events.VisitID) bool {
	task := d.node(visit).Task()
	return d.Visit(visit).task == nil && task != nil && task.Count != model.Count{}
}

func (s *State) holdsAnother(visit events.VisitID, person string) bool {
	return slices.ContainsFunc(s.Items, func(item Item) bool { return item.Visit == visit && item.Assignee == person })
}

func duplicate(person string, item Item) error {
	return api.DuplicateSigner.Errorf("%s already has a voice in %q", person, cmp.Or(item.Name, item.Node))
}
