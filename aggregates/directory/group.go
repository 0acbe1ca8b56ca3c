package directory

import (
	"cmp"
	"time"

	"github.com/flowledger/flowledger/aggregates"
	"github.com/flowledger/flowledger/events"
)

// Group is what a SCIM client has said of a group. A group needs none of it: users who name one are its members.
type Group struct {
	ID string
	events.GroupSaved
	Saved bool
}

// NewGroup is a group before its first event.
func NewGroup(id string) *Group { return &Group{ID: id} }

// Clone is a copy to which facts can be applied.
func (g *Group) Clone() *Group { clone := *g; return &clone }

// Weight is roughly the memory that the state takes, in bytes.
func (g *Group) Weight() int { return 256 + len(g.Name) }

// Apply folds one fact into the state. It fails only for a fact that is not a group's.
func (g *Group) Apply(fact events.Fact, _ time.Time, _ string) error {
	switch f := fact.(type) {
	case *events.GroupSaved:
		g.GroupSaved, g.Saved = *f, true
	case *events.GroupDeleted:
		g.GroupSaved, g.Saved = events.GroupSaved{}, false
	default:
		return &aggregates.UnknownFactError{Kind: events.KindGroup, ID: g.ID, Fact: fact}
	}
	return nil
}

// DisplayName is the group's name, or else its id.
func (g *Group) DisplayName() string { return cmp.Or(g.Name, g.ID) }

// Save makes the group exist even without members. Saving the same changes nothing.
func (g *Group) Save(saved events.GroupSaved) []events.Fact {
	if g.Saved && saved == g.GroupSaved {
		return nil
	}
	return []events.Fact{&saved}
}

// Delete undoes Save.
func (g *Group) Delete() []events.Fact {
	if !g.Saved {
		return nil
	}
	return []events.Fact{&events.GroupDeleted{}}
}
