package people

import (
	"context"
	"slices"

	"github.com/flowledger/flowledger/aggregates/directory"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/projections/people"
)

// provisioned is what a SCIM client reads. It carries no position, so it is given all that any node has acknowledged.
func (h Handler) provisioned(ctx context.Context) (people.View, error) {
	if err := h.Caller.Require(api.RoleAdmin, "provision users"); err != nil {
		return people.View{}, err
	}
	views, err := h.Views.Current(ctx, h.Caller)
	if err != nil {
		return people.View{}, err
	}
	return views.People(), nil
}

// FindAccounts gives the sorted ids of the users with a value.
func (h Handler) FindAccounts(ctx context.Context, key directory.Key, value string) ([]string, error) {
	view, err := h.provisioned(ctx)
	if err != nil {
		return nil, err
	}
	return view.Find(ctx, key, value)
}

// Accounts reads those of some users who are registered and not deprovisioned.
func (h Handler) Accounts(ctx context.Context, ids []string) ([]*directory.Person, error) {
	view, err := h.provisioned(ctx)
	if err != nil {
		return nil, err
	}
	persons, err := view.Persons(ctx, ids)
	return slices.DeleteFunc(persons, func(p *directory.Person) bool { return p == nil || p.IsDeprovisioned() }), err
}

// ProvisionedGroup reads one group.
func (h Handler) ProvisionedGroup(ctx context.Context, id string) (directory.Group, error) {
	view, err := h.provisioned(ctx)
	if err != nil {
		return directory.Group{}, err
	}
	return view.Group(ctx, id)
}

// ProvisionedGroups gives every group.
func (h Handler) ProvisionedGroups(ctx context.Context) ([]directory.Group, error) {
	view, err := h.provisioned(ctx)
	if err != nil {
		return nil, err
	}
	return view.AllGroups(ctx)
}
