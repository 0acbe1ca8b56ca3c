// Package retention has the rules of how long a definition's ended instances are kept. It is a stream of its own,
// since their data outlasts a deleted definition.
package retention

import (
	"strings"
	"time"

	"github.com/flowledger/flowledger/aggregates"
	"github.com/flowledger/flowledger/aggregates/schedule"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// State is the retention of one definition, whose id it has.
type State struct {
	ID string
	// After is empty while instances are kept for good.
	After model.Duration
}

// New is a retention before its first event.
func New(id string) *State { return &State{ID: id} }

// Clone is a copy to which facts can be applied.
func (s *State) Clone() *State { return new(*s) }

// Weight is roughly the memory that the state takes, in bytes.
func (s *State) Weight() int { return 128 }

// Apply folds one fact into the state.
func (s *State) Apply(fact events.Fact, _ time.Time, _ string) error {
	set, ok := fact.(*events.RetentionSet)
	if !ok {
		return &aggregates.UnknownFactError{Kind: events.KindRetention, ID: s.ID, Fact: fact}
	}
	s.After = set.After
	return nil
}

// Check gives a period as it is stored. It refuses zero, which someone may well have meant as "never".
func Check(after model.Duration) (model.Duration, error) {
	if after == "" {
		return "", nil
	}
	length, err := schedule.ParseDuration(after)
	var refusal *api.Error
	switch {
	case err != nil:
		refusal = api.InvalidRequest.Errorf("the retention cannot be read: %v", err)
	case length == 0:
		refusal = api.InvalidRequest.Errorf("a retention of no time would erase everything; to keep instances, leave it out")
	default:
		return model.Duration(strings.TrimSpace(string(after))), nil
	}
	refusal.Field = "after"
	return "", refusal
}

// Set replaces the period with one that has passed Check.
func (s *State) Set(after model.Duration) []events.Fact {
	if after == s.After {
		return nil
	}
	return []events.Fact{&events.RetentionSet{After: after}}
}

// DueAt is when an instance that ended at a time is erased.
func (s *State) DueAt(ended time.Time) time.Time {
	due, _ := schedule.After(ended, s.After) // It was checked when it was set.
	return due
}

// Cutoff is the time up to which all that ended is due by now. Months differ in length, so no subtraction gives it.
func (s *State) Cutoff(now time.Time) time.Time {
	due, notDue := time.Unix(0, 0), now.Add(time.Microsecond)
	for notDue.Sub(due) > time.Microsecond {
		if middle := due.Add(notDue.Sub(due) / 2); s.DueAt(middle).After(now) {
			notDue = middle
		} else {
			due = middle
		}
	}
	return due
}
