package instance

import (
	"slices"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// Delegation lets a caller act for someone who is away.
type Delegation struct {
	User string
	// DefinitionIDs limit it to those definitions' items. Empty means all.
	DefinitionIDs []string
}

// covers reports whether an item is assigned to the person who is away, or names them. Their groups do not count.
func (d Delegation) covers(definitionID string, item *Item) bool {
	return d.User != item.Excluded && item.names(d.User) &&
		(len(d.DefinitionIDs) == 0 || slices.Contains(d.DefinitionIDs, definitionID))
}

func (i *Item) names(user string) bool {
	return i.Assignee == user || i.Assignee == "" && slices.Contains(i.Candidates.UserIDs, user)
}

// Covers reports whether an open item of an instance is the caller's as someone's delegate.
func (c Caller) Covers(s *State, item *Item) bool {
	return item.Status == api.ItemOpen && c.ID != item.Excluded &&
		slices.ContainsFunc(c.Delegations, func(d Delegation) bool { return d.covers(s.DefinitionID, item) })
}

// ActsFor is the person as whose delegate the caller finds an open item in their inbox. It is empty for their own.
func (c Caller) ActsFor(definitionID string, item *Item) string {
	i := slices.IndexFunc(c.Delegations, func(d Delegation) bool { return d.covers(definitionID, item) })
	if i < 0 || c.Holds(item) {
		return ""
	}
	return c.Delegations[i].User
}

// recordAct records what the caller does to an item, as [decision.heldItem] gave it.
func (d *decision) recordAct(item Item, fact events.Fact) {
	if item.OnBehalfOf != "" {
		d.record(&events.DelegateActed{Item: item.Item, For: item.OnBehalfOf})
	}
	d.record(fact)
}
