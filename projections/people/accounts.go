package people

import (
	"context"
	"slices"
	"strings"

	"github.com/flowledger/flowledger/aggregates/directory"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/paging"
	"github.com/flowledger/flowledger/projections"
)

// Persons reads users by id. One who is not registered is nil.
func (v View) Persons(ctx context.Context, ids []string) ([]*directory.Person, error) {
	persons := make([]*directory.Person, 0, len(ids))
	for some := range slices.Chunk(ids, paging.MaxLimit) {
		keys := make([]string, len(some))
		for i, id := range some {
			keys[i] = userKey(v.Tenant, id)
		}
		rows, err := projections.Read(ctx, v.Source, func(r projections.Reader) ([]*userRow, error) {
			return projections.Get[userRow](r, keys...)
		})
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			if row == nil {
				persons = append(persons, nil)
			} else {
				persons = append(persons, &row.Person)
			}
		}
	}
	return persons, nil
}

// Find gives the sorted ids of the users with a value. Only directory.Everyone leaves out the deprovisioned.
func (v View) Find(ctx context.Context, key directory.Key, value string) ([]string, error) {
	prefix := provisionable.Prefix(v.Tenant)
	switch key {
	case directory.ByUserName:
		prefix = byUserName.Prefix(v.Tenant, strings.ToLower(value))
	case directory.ByExternalID:
		prefix = byExternalID.Prefix(v.Tenant, value)
	case directory.ByEmail:
		prefix = byEmail.Prefix(v.Tenant, strings.ToLower(value))
	case directory.ByGroup:
		prefix = inGroup.Prefix(v.Tenant, value)
	}
	return v.ids(ctx, prefix)
}

// TiedTo gives the id of the user whom an identity signs in as, or nothing.
func (v View) TiedTo(ctx context.Context, identity events.IdentityLinked) (string, error) {
	ids, err := v.ids(ctx, byIdentity.Prefix(v.Tenant, identity.Issuer, identity.Subject))
	if err != nil || len(ids) == 0 {
		return "", err
	}
	return ids[0], nil
}

// Group reads a group that has members or was saved. Any other is NotFound.
func (v View) Group(ctx context.Context, id string) (directory.Group, error) {
	return projections.Read(ctx, v.Source, func(r projections.Reader) (directory.Group, error) {
		rows, err := projections.Get[groupRow](r, groupKey(v.Tenant, id))
		if err != nil {
			return directory.Group{}, err
		}
		if rows[0] == nil {
			return directory.Group{}, api.NotFound.Errorf("there is no group %q", id)
		}
		return rows[0].Group, nil
	})
}

// AllGroups gives every group, by id.
func (v View) AllGroups(ctx context.Context) ([]directory.Group, error) {
	keyOf := func(id string) string { return groupKey(v.Tenant, id) }
	show := projections.Documents(keyOf, func(row *groupRow) (*directory.Group, error) { return &row.Group, nil })
	return paging.All(func(part api.Paging) (api.Page[directory.Group], error) {
		return projections.List(ctx, v.Source, projections.Under(allGroups.Prefix(v.Tenant)), part, show)
	})
}
