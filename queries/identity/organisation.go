package identity

import (
	"context"
	"slices"

	"github.com/flowledger/flowledger/aggregates/delegations"
	"github.com/flowledger/flowledger/aggregates/directory"
	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/access"
	"github.com/flowledger/flowledger/internal/core/repository"
)

// GroupsOf gives a user's groups, with those that stand for their department and the ones above it.
func GroupsOf(
	ctx context.Context,
	store *repository.Store,
	caller *access.Caller,
	user *directory.User,
) ([]string, error) {
	groups := slices.Clip(user.Groups)
	for id := user.Department; id != ""; {
		group := events.DepartmentGroup(id)
		// Departments that were read during a move could seem to form a circle.
		if slices.Contains(groups[len(user.Groups):], group) {
			break
		}
		department, err := store.Departments.Recall(ctx, caller, id)
		if err != nil {
			return nil, err
		}
		groups, id = append(groups, group), department.Parent
	}
	return groups, nil
}

// personOf is a user as instances know them: with their groups, and the people whom they may now act for. Nobody acts
// for someone who is disabled.
func personOf(
	ctx context.Context, store *repository.Store, caller *access.Caller, user *directory.User,
) (instance.Caller, error) {
	groups, err := GroupsOf(ctx, store, caller, user)
	if err != nil {
		return instance.Caller{}, err
	}
	person := instance.Caller{ID: user.ID, Groups: groups}
	received, err := store.Delegations.Recall(ctx, caller, user.ID)
	if err != nil {
		return instance.Caller{}, err
	}
	for _, made := range received.Made {
		if !delegations.Holds(made, store.Now()) {
			continue
		}
		away, err := store.Users.Recall(ctx, caller, made.User)
		if err != nil {
			return instance.Caller{}, err
		}
		if !away.Disabled {
			delegation := instance.Delegation{User: made.User, DefinitionIDs: made.DefinitionIDs}
			person.Delegations = append(person.Delegations, delegation)
		}
	}
	return person, nil
}
