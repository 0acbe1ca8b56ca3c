package instance

import (
	"cmp"
	"slices"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// Item is a work item. The read models keep it as it is here.
type Item struct {
	events.WorkItemOpened
	Status    api.ItemStatus   `json:"status"`
	CreatedAt time.Time        `json:"createdAt"`
	ClosedAt  time.Time        `json:"closedAt,omitzero"`
	By        string           `json:"by,omitempty"`
	Outcome   model.Outcome    `json:"outcome,omitempty"`
	Comment   string           `json:"comment,omitempty"`
	Handovers []api.Forwarding `json:"-"`
	// Added is set if its signer was added by the holder of another.
	Added *api.Forwarding `json:"-"`
	// OnBehalfOf is the person for whom a delegate closed the item, or is about to do something to it.
	OnBehalfOf string `json:"onBehalfOf,omitempty"`
	// Skipped is set if By was not asked.
	Skipped events.Reason `json:"skipped,omitempty"`
}

// returned is the outcome of an item that sent its request back.
const returned model.Outcome = "return"

// NewItem is an item that has just been opened.
func NewItem(f *events.WorkItemOpened, at time.Time) Item {
	return Item{WorkItemOpened: *f, Status: api.ItemOpen, CreatedAt: at}
}

// Apply folds a fact that names the item into it.
func (i *Item) Apply(fact events.ItemChange, at time.Time, actor string) {
	switch f := fact.(type) {
	case *events.DelegateActed:
		i.OnBehalfOf = f.For
		return
	case *events.WorkItemsHandedOver:
		i.handOver(f, at, actor)
	case *events.WorkItemsSkipped:
		skip := f.Skips[slices.IndexFunc(f.Skips, func(skip events.Skip) bool { return skip.Item == i.Number })]
		i.Status, i.ClosedAt, i.By, i.Outcome, i.Skipped = api.ItemFinished, at, skip.User, model.Approve, skip.Reason
	case *events.WorkItemClaimed:
		i.Assignee = cmp.Or(i.OnBehalfOf, actor)
	case *events.WorkItemReleased:
		i.Assignee = ""
	case *events.WorkItemForwarded:
		i.Assignee = f.To
		i.Handovers = append(slices.Clip(i.Handovers),
			api.Forwarding{By: actor, From: i.OnBehalfOf, To: f.To, Comment: f.Comment, At: at})
	case *events.WorkItemFinished:
		i.Status, i.ClosedAt, i.By, i.Outcome, i.Comment = api.ItemFinished, at, actor, f.Outcome, f.Comment
	case *events.WorkItemReturned:
		i.Status, i.ClosedAt, i.By, i.Outcome, i.Comment = api.ItemFinished, at, actor, returned, f.Comment
	case *events.WorkItemsClosed:
		i.Status, i.ClosedAt = api.ItemStatus(f.Status), at
	case *events.WorkItemsReassigned:
		i.Assignee, i.Candidates, i.Excluded = f.Assignee, f.Candidates, f.Excluded
	case *events.WorkItemsOverdue:
		i.Overdue = true
		if !isNobody(f.To) {
			i.Assignee, i.Candidates = "", f.To
		}
	}
	if i.Status == api.ItemOpen {
		i.OnBehalfOf = ""
	}
}

// WorksOn reports whether a fact makes its actor someone who has worked on the instance, and may read it from then on.
func WorksOn(fact events.Fact) bool {
	switch fact.(type) {
	case *events.WorkItemFinished, *events.WorkItemReturned, *events.WorkItemForwarded, *events.SignerAdded:
		return true
	}
	return false
}

// Voice is whose decision it is when the actor finishes the item: an admin or a delegate may do so for another.
func (i *Item) Voice(actor string) string { return cmp.Or(i.Assignee, i.OnBehalfOf, actor) }

// signers are those who use up their voice in the task when the actor finishes the item.
func (i *Item) signers(actor string) []string {
	if i.OnBehalfOf != "" {
		return []string{i.OnBehalfOf, actor}
	}
	return []string{i.Voice(actor)}
}

// Holders are the people who may act on the item while it is open, Excluded aside.
func (i *Item) Holders() events.People {
	if i.Assignee != "" {
		return events.People{UserIDs: []string{i.Assignee}}
	}
	return i.Candidates
}

// Caller is who asks.
type Caller struct {
	ID string
	// Groups include an [events.DepartmentGroup] for their department, and for each above it.
	Groups []string
	// Delegations are those to them that are in force.
	Delegations []Delegation
	// Via is the admin or application that acts for them, if one does.
	Via   string
	Admin bool
	// Auditor reads all that an admin reads.
	Auditor bool
	// Viewer is set, for one instance, if its definition names them among its viewers.
	Viewer bool
	// Restricted is a person with a token of their own, who may set only the variables that they are asked for.
	Restricted bool
}

// ReadsAll reports whether the caller reads everything in the tenant.
func (c Caller) ReadsAll() bool { return c.Admin || c.Auditor }

// Among reports whether the caller is one of the users or in one of the groups.
func (c Caller) Among(people events.People) bool {
	return slices.Contains(people.UserIDs, c.ID) ||
		slices.ContainsFunc(people.GroupIDs, func(group string) bool { return slices.Contains(c.Groups, group) })
}

// Holds reports whether the item is the caller's to act on, admin or not.
func (c Caller) Holds(item *Item) bool { return c.ID != item.Excluded && c.Among(item.Holders()) }

// MayRead reports whether the caller started the instance, worked on it, may work on it, was copied on it,
// or was being waited for when it was cancelled.
func (c Caller) MayRead(s *State) bool {
	if c.ReadsAll() || c.Viewer || c.ID == s.Starter || c.Among(s.readers) {
		return true
	}
	for i := range s.Items {
		if c.Holds(&s.Items[i]) || c.Covers(s, &s.Items[i]) {
			return true
		}
	}
	return false
}

// MaySee reports whether the caller may know of an item: they may read its instance, or it was offered to them.
func (c Caller) MaySee(s *State, item *Item) bool {
	return c.Holds(item) || c.ID != item.Excluded && c.Among(item.Candidates) || c.MayRead(s)
}

func isNobody(people events.People) bool { return len(people.UserIDs)+len(people.GroupIDs) == 0 }
