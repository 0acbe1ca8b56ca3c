package people

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/flowledger/flowledger/aggregates/directory"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/projections/people"
)

// ProvisionGroup creates a group as a SCIM client describes it, or changes the one with an id. Its id is made of its
// first name, and stays, since models name it by that.
func (h Handler) ProvisionGroup(
	ctx context.Context, id string, edit func(*directory.GroupChange) error,
) (directory.Group, error) {
	if err := h.Caller.Require(api.RoleAdmin, "provision groups"); err != nil {
		return directory.Group{}, err
	}
	held, unlock, err := h.lock(ctx)
	if err != nil {
		return directory.Group{}, err
	}
	defer unlock()
	views, err := h.Views.Current(held, h.Caller)
	if err != nil {
		return directory.Group{}, err
	}
	var before directory.Group
	if id != "" {
		before, err = views.People().Group(held, id)
		if err != nil {
			return directory.Group{}, err
		}
	}
	change := directory.GroupChange{GroupSaved: before.GroupSaved, Members: map[string]bool{}}
	change.Name = before.DisplayName()
	if err := edit(&change); err != nil {
		return directory.Group{}, err
	}
	if change.Name != before.DisplayName() {
		id, err = nameGroup(held, views.People(), id, change.Name)
		if err != nil {
			return directory.Group{}, err
		}
	}
	if err := checkJoiners(held, views.People(), id, change.Members); err != nil {
		return directory.Group{}, err
	}
	done, err := h.Store.Groups.Record(held, h.Caller, id, func(group *directory.Group) ([]events.Fact, error) {
		return group.Save(change.GroupSaved), nil
	})
	if err != nil {
		return directory.Group{}, err
	}
	return *done.State, h.setMembers(held, views.People(), id, change)
}

// DeprovisionGroup takes everyone out of a group, and forgets it.
func (h Handler) DeprovisionGroup(ctx context.Context, id string) error {
	if err := h.Caller.Require(api.RoleAdmin, "provision groups"); err != nil {
		return err
	}
	views, err := h.Views.Current(ctx, h.Caller)
	if err != nil {
		return err
	}
	if _, err := views.People().Group(ctx, id); err != nil {
		return err
	}
	if err := h.setMembers(ctx, views.People(), id,
		directory.GroupChange{Members: map[string]bool{}, Exactly: true}); err != nil {
		return err
	}
	_, err = h.Store.Groups.Record(ctx, h.Caller, id, func(group *directory.Group) ([]events.Fact, error) {
		return group.Delete(), nil
	})
	return err
}

// nameGroup refuses a name that another group has, and gives the group's id, which for a new one it makes.
func nameGroup(ctx context.Context, view people.View, id, name string) (string, error) {
	groups, err := view.AllGroups(ctx)
	if err != nil {
		return "", err
	}
	for _, other := range groups {
		if other.ID != id && strings.EqualFold(other.DisplayName(), name) {
			return "", api.AlreadyExists.Errorf("the group %q has that displayName already", other.ID)
		}
	}
	if id != "" {
		return id, nil
	}
	return freeID(name, func(id string) (bool, error) {
		return slices.ContainsFunc(groups, func(other directory.Group) bool { return other.ID == id }), nil
	})
}

// checkJoiners refuses a change that only some of its members could follow.
func checkJoiners(ctx context.Context, view people.View, group string, members map[string]bool) error {
	ids := slices.DeleteFunc(slices.Sorted(maps.Keys(members)), func(id string) bool { return !members[id] })
	joiners, err := view.Persons(ctx, ids)
	if err != nil {
		return err
	}
	for i, joiner := range joiners {
		switch {
		case joiner == nil:
			return api.InvalidRequest.Errorf(
				"the member %.128q is no user; provision them first, and note that groups cannot be members", ids[i])
		case len(joiner.Groups) >= directory.MaxGroups && !slices.Contains(joiner.Groups, group):
			return api.InvalidRequest.Errorf("%s is in %d groups, which is the limit", joiner.ID, directory.MaxGroups)
		}
	}
	return nil
}

func (h Handler) setMembers(ctx context.Context, view people.View, group string, change directory.GroupChange) error {
	if change.Exactly {
		current, err := view.Find(ctx, directory.ByGroup, group)
		if err != nil {
			return err
		}
		for _, id := range current {
			if change.Members[id] {
				delete(change.Members, id)
			} else {
				change.Members[id] = false
			}
		}
	}
	return inParallel(ctx, slices.Collect(maps.Keys(change.Members)), func(ctx context.Context, id string) error {
		_, err := h.Store.Users.Record(ctx, h.Caller, id, func(user *directory.User) ([]events.Fact, error) {
			return user.SetMembership(group, change.Members[id])
		})
		return err
	})
}
