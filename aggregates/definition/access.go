package definition

import (
	"crypto/sha256"
	"fmt"
	"reflect"
	"slices"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// SetAccess replaces the editors and viewers. The same again changes nothing.
func (s *State) SetAccess(asked api.Access) ([]events.Fact, error) {
	if s.Latest() == nil {
		return nil, NotFound(s.ID)
	}
	editors, err := peopleOf("editors", asked.Editors)
	if err != nil {
		return nil, err
	}
	viewers, err := peopleOf("viewers", asked.Viewers)
	if err != nil {
		return nil, err
	}
	access := events.AccessSet{Editors: editors, Viewers: viewers}
	if reflect.DeepEqual(s.Access, access) {
		return nil, nil
	}
	return []events.Fact{&access}, nil
}

// AccessETag changes whenever the editors or viewers do.
func AccessETag(access api.Access) string {
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendf(nil, "%q", access)))
}

// ReplaceAccess is SetAccess, refused unless the editors and viewers still have the AccessETag, if one is given.
func (s *State) ReplaceAccess(asked api.Access, etag string) ([]events.Fact, error) {
	facts, err := s.SetAccess(asked)
	if len(facts) > 0 && etag != "" && etag != AccessETag(s.PresentAccess()) {
		return nil, api.Stale.Errorf("the editors or viewers have changed since they were read; read them again")
	}
	return facts, err
}

func peopleOf(what string, named api.People) (events.People, error) {
	ids := slices.Concat(named.UserIDs, named.GroupIDs, named.DepartmentIDs)
	if len(ids) > instance.MaxPeople {
		return events.People{}, api.InvalidRequest.Errorf("name at most %d %s; use groups", instance.MaxPeople, what)
	}
	for _, id := range ids {
		if err := values.CheckID("an id among the "+what, id); err != nil {
			return events.People{}, err
		}
	}
	groups := events.GroupsOf(model.Rule{GroupIDs: named.GroupIDs, DepartmentIDs: named.DepartmentIDs})
	return events.People{UserIDs: values.Union(nil, named.UserIDs), GroupIDs: values.Union(nil, groups)}, nil
}

// PresentAccess is the editors and viewers as callers see them.
func (s *State) PresentAccess() api.Access {
	present := func(people events.People) api.People {
		users, groups, departments := people.Split()
		return api.People{UserIDs: users, GroupIDs: groups, DepartmentIDs: departments}
	}
	return api.Access{Editors: present(s.Access.Editors), Viewers: present(s.Access.Viewers)}
}
