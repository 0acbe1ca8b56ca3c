// Package delegations holds the rules of acting for someone who is away. A stream holds the delegations to one person,
// so that one look-up says whom a caller may act for.
package delegations

import (
	"slices"
	"time"

	"github.com/flowledger/flowledger/aggregates"
	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// Bounds of the delegations to one person that have not run out, and of the definitions that one names.
const (
	MaxPerDelegate = 100
	MaxDefinitions = 100
)

// State is the delegations to one person.
type State struct {
	To string
	// Made holds those that have not been ended, oldest first, but for some that have run out.
	Made []*events.DelegationMade
	last int
}

// New is the state of someone to whom nobody has delegated.
func New(to string) *State { return &State{To: to} }

// Clone is a copy to which facts can be applied.
func (s *State) Clone() *State { return new(*s) }

// Weight is roughly the memory that the state takes, in bytes.
func (s *State) Weight() int { return 256 + 256*len(s.Made) }

// Apply folds one fact into the state. It fails only for a fact that is not about a delegation.
func (s *State) Apply(fact events.Fact, at time.Time, _ string) error {
	switch f := fact.(type) {
	case *events.DelegationMade:
		s.Made = slices.DeleteFunc(slices.Clone(s.Made), func(made *events.DelegationMade) bool { return isOver(made, at) })
		s.Made, s.last = append(s.Made, f), f.Number
	case *events.DelegationEnded:
		s.Made = slices.DeleteFunc(slices.Clone(s.Made),
			func(made *events.DelegationMade) bool { return made.Number == f.Number })
	default:
		return &aggregates.UnknownFactError{Kind: events.KindDelegations, ID: s.To, Fact: fact}
	}
	return nil
}

// Holds reports whether a delegation is in force.
func Holds(made *events.DelegationMade, now time.Time) bool {
	return !now.Before(made.From) && !isOver(made, now)
}

// isOver reports whether a delegation has run out.
func isOver(made *events.DelegationMade, now time.Time) bool {
	return !made.Until.IsZero() && !now.Before(made.Until)
}

// Make gives the delegation that a request asks for, and the facts that make it. There are none if an equal one is
// there already, so a request is harmless to repeat.
func (s *State) Make(asked api.NewDelegation, now time.Time) (*events.DelegationMade, []events.Fact, error) {
	made := &events.DelegationMade{
		Number: s.last + 1, User: asked.User, From: asked.From.UTC(), Until: asked.Until.UTC(),
		DefinitionIDs: slices.Compact(slices.Sorted(slices.Values(asked.DefinitionIDs))),
	}
	if made.From.IsZero() {
		made.From = now
	}
	if err := s.check(made, now); err != nil {
		return nil, nil, err
	}
	live := 0
	for _, other := range s.Made {
		sameStart := other.From.Equal(made.From) || asked.From.IsZero() && Holds(other, now)
		if other.User == made.User && sameStart && other.Until.Equal(made.Until) &&
			slices.Equal(other.DefinitionIDs, made.DefinitionIDs) {
			return other, nil, nil
		}
		if !isOver(other, now) {
			live++
		}
	}
	if live >= MaxPerDelegate {
		return nil, nil, api.InvalidRequest.Errorf("%s already has %d delegations; choose someone else", s.To, live)
	}
	return made, []events.Fact{made}, nil
}

func (s *State) check(made *events.DelegationMade, now time.Time) error {
	switch {
	case made.User == s.To:
		return api.InvalidRequest.Errorf("%s cannot be their own delegate; name someone else", s.To)
	case made.From.Year() < 1970 || max(made.From.Year(), made.Until.Year()) > 9999:
		return api.InvalidRequest.Errorf("a delegation must lie between the years 1970 and 9999")
	case isOver(made, made.From):
		return api.InvalidRequest.Errorf("the delegation would end before it begins; give a later end")
	case isOver(made, now):
		return api.InvalidRequest.Errorf("the delegation would already be over; give a later end")
	case len(made.DefinitionIDs) > MaxDefinitions:
		return api.InvalidRequest.Errorf("a delegation may name %d definitions; name none to cover all", MaxDefinitions)
	}
	for _, id := range made.DefinitionIDs {
		if err := values.CheckID("a definition's id", id); err != nil {
			return err
		}
	}
	return nil
}

// NotFound is the refusal for a delegation that does not exist, or that the caller may not know of.
func NotFound(id string) error { return api.NotFound.Errorf("there is no delegation %q", id) }

// End removes a delegation, for the person who is away or an admin.
func (s *State) End(number int, caller instance.Caller) ([]events.Fact, error) {
	i := slices.IndexFunc(s.Made, func(made *events.DelegationMade) bool { return made.Number == number })
	switch {
	case i >= 0 && (caller.Admin || caller.ID == s.Made[i].User):
		return []events.Fact{&events.DelegationEnded{Number: number}}, nil
	case i >= 0 && caller.ID == s.To:
		return nil, api.Forbidden.Errorf("only %s or an admin may end this delegation", s.Made[i].User)
	}
	return nil, NotFound(instance.PartID(s.To, number))
}

// Present is a delegation to someone, as callers see it.
func Present(to string, made *events.DelegationMade) api.Delegation {
	return api.Delegation{
		ID: instance.PartID(to, made.Number), User: made.User, To: to, From: made.From, Until: instance.Optional(made.Until),
		DefinitionIDs: append([]string{}, made.DefinitionIDs...),
	}
}
