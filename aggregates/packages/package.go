// Package packages holds the rules of packages, which group definitions into one application.
package packages

import (
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/flowledger/flowledger/aggregates"
	"github.com/flowledger/flowledger/aggregates/expression"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// State is a package.
type State struct {
	ID string
	// Saved is nil unless the package exists.
	Saved *events.PackageSaved
	// Deleted is true if it existed and is gone.
	Deleted bool
}

// New is a package before its first event.
func New(id string) *State { return &State{ID: id} }

// Clone is a copy to which facts can be applied.
func (s *State) Clone() *State { return new(*s) }

// Weight is roughly the memory that the state takes, in bytes.
func (s *State) Weight() int { return 256 }

// Apply folds one fact into the state. It fails only for a fact that is not a package's.
func (s *State) Apply(fact events.Fact, _ time.Time, _ string) error {
	switch f := fact.(type) {
	case *events.PackageSaved:
		s.Saved, s.Deleted = f, false
	case *events.PackageDeleted:
		s.Saved, s.Deleted = nil, true
	default:
		return &aggregates.UnknownFactError{Kind: events.KindPackage, ID: s.ID, Fact: fact}
	}
	return nil
}

// Save creates or replaces the package. An equal one changes nothing. Unless ifMatch is empty, it must be the ETag.
func (s *State) Save(saved *events.PackageSaved, ifMatch string) ([]events.Fact, error) {
	if err := s.checkUnchanged(ifMatch); err != nil {
		return nil, err
	}
	if saved.Start != "" {
		if err := values.CheckID("start", saved.Start); err != nil {
			return nil, err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(saved.Participants)) {
		if err := checkParticipant(name, saved.Participants[name]); err != nil {
			return nil, err
		}
	}
	if reflect.DeepEqual(s.Saved, saved) {
		return nil, nil
	}
	return []events.Fact{saved}, nil
}

func (s *State) checkUnchanged(etag string) error {
	switch {
	case aggregates.Matches(etag, etagOf(s.Saved), s.Saved != nil):
		return nil
	case s.Saved == nil:
		return api.Stale.Errorf("there is no package %q any more; save without If-Match to make it anew", s.ID)
	}
	return api.Stale.Errorf("package %q has changed since it was read; read it again, and make the change to that", s.ID)
}

func checkParticipant(name string, rules model.Rules) error {
	for _, rule := range rules {
		if rule.Participant != "" || rule.ChosenAt != "" || len(rule.From) > 0 {
			return api.InvalidRequest.Errorf(
				"participant %q: participant, chosenAt and from belong in a task, not in a package", name)
		}
		for _, id := range slices.Concat(rule.UserIDs, rule.GroupIDs, rule.DepartmentIDs) {
			if err := values.CheckID("an id of participant "+name, id); err != nil {
				return err
			}
		}
		for _, source := range []model.Expression{rule.Expression, rule.GroupExpression, rule.When} {
			if source == "" {
				continue
			}
			if _, err := expression.Compile(source); err != nil {
				return api.InvalidRequest.Errorf("participant %q: %v", name, err)
			}
		}
	}
	return nil
}

// Delete removes the package.
func (s *State) Delete() ([]events.Fact, error) {
	if s.Saved == nil {
		return nil, NotFound(s.ID)
	}
	return []events.Fact{&events.PackageDeleted{}}, nil
}

// NotFound is the refusal for a package that does not exist.
func NotFound(id string) error { return api.NotFound.Errorf("there is no package %q", id) }

// Admits refuses a direct start of any of the package's definitions but its start.
func (s *State) Admits(definitionID string) error {
	if s.Saved != nil && s.Saved.Start != "" && s.Saved.Start != definitionID {
		return api.NotStartable.Errorf("cannot start %q: it is a part of package %q, which starts with %q", definitionID,
			s.ID, s.Saved.Start)
	}
	return nil
}

// Run is what a run that starts now keeps of the package, and its data.
func (s *State) Run() (*events.PackageRun, model.Variables) {
	if s.Saved == nil {
		return nil, nil
	}
	return &events.PackageRun{
		ID: s.ID, Shared: slices.Sorted(maps.Keys(s.Saved.Data)), Participants: s.Saved.Participants,
	}, s.Saved.Data
}
