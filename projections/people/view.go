package people

import (
	"context"
	"slices"
	"strings"

	"github.com/flowledger/flowledger/aggregates/directory"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/projections"
)

// View reads one tenant's people.
type View struct{ projections.Source }

// Users lists the users, or only the enabled ones.
func (v View) Users(ctx context.Context, query api.UserQuery, enabledOnly bool) (api.Page[api.User], error) {
	prefix := allUsers.Prefix(v.Tenant)
	switch {
	case query.Manager != "":
		prefix = underManager.Prefix(v.Tenant, query.Manager)
	case query.Department != "":
		prefix = inDepartment.Prefix(v.Tenant, query.Department)
	case query.Group != "":
		prefix = inGroup.Prefix(v.Tenant, query.Group)
	}
	keyOf := func(suffix string) string { return userKey(v.Tenant, idIn(suffix)) }
	show := projections.Documents(keyOf, func(row *userRow) (*api.User, error) {
		if enabledOnly && row.Disabled || !projections.Fits(query.Department, row.Department) ||
			query.Group != "" && !slices.Contains(row.Groups, query.Group) {
			return nil, nil
		}
		return new(row.Present(directory.ETag(row.Changes))), nil
	})
	if query.Search == "" {
		return projections.List(ctx, v.Source, projections.Under(prefix), query.Paging, show)
	}
	return projections.Read(ctx, v.Source, func(r projections.Reader) (api.Page[api.User], error) {
		// Entries are cheap to read, so a search looks at all, and is not cut short as a filter on documents is.
		found, err := allOf(r, projections.Under(prefix))
		if err != nil {
			return api.Page[api.User]{}, err
		}
		search := Fold(query.Search)
		found = slices.DeleteFunc(found,
			func(suffix string) bool { return !strings.Contains(suffix, search) })
		return projections.Page(r, projections.Span{Extra: found}, query.Paging, show)
	})
}

func idIn(suffix string) string {
	id, _, _ := strings.Cut(suffix, afterID)
	return id
}

// allOf gives every suffix of a span.
func allOf(r projections.Reader, span projections.Span) ([]string, error) {
	const step = 5000
	var all []string
	for ; ; span.After = all[len(all)-1] {
		some, err := r.Suffixes(span, step)
		if err != nil {
			return nil, err
		}
		all = append(all, some...)
		if len(some) < step {
			return all, nil
		}
	}
}

// ids gives the ids of every entry under a prefix.
func (v View) ids(ctx context.Context, prefix string) ([]string, error) {
	return projections.Read(ctx, v.Source, func(r projections.Reader) ([]string, error) {
		all, err := allOf(r, projections.Under(prefix))
		for i, suffix := range all {
			all[i] = idIn(suffix)
		}
		return all, err
	})
}

// Members gives the ids of a group's enabled users, at most limit of them.
func (v View) Members(ctx context.Context, group string, limit int) ([]string, error) {
	return projections.Read(ctx, v.Source, func(r projections.Reader) ([]string, error) {
		return r.Suffixes(projections.Under(groupMembers.Prefix(v.Tenant, group)), limit)
	})
}

// Reports gives the ids of those who have a manager, disabled ones too.
func (v View) Reports(ctx context.Context, manager string) ([]string, error) {
	return v.ids(ctx, underManager.Prefix(v.Tenant, manager))
}

// Groups lists the groups.
func (v View) Groups(ctx context.Context, part api.Paging) (api.Page[api.Group], error) {
	keyOf := func(id string) string { return groupKey(v.Tenant, id) }
	show := projections.Documents(keyOf, func(row *groupRow) (*api.Group, error) {
		return &api.Group{ID: row.ID, Members: row.Members}, nil
	})
	return projections.List(ctx, v.Source, projections.Under(allGroups.Prefix(v.Tenant)), part, show)
}

// Tokens lists the API tokens.
func (v View) Tokens(ctx context.Context, part api.Paging) (api.Page[api.Token], error) {
	keyOf := func(id string) string { return tokenKey(v.Tenant, id) }
	show := projections.Documents(keyOf, func(row *tokenRow) (*api.Token, error) {
		return &api.Token{ID: row.ID, User: row.User, Name: row.Name, CreatedAt: row.CreatedAt, ExpiresAt: row.ExpiresAt}, nil
	})
	return projections.List(ctx, v.Source, projections.Under(allTokens.Prefix(v.Tenant)), part, show)
}
