package people

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/directory"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/projections"
)

// View reads one tenant's people.
type View struct{ projections.Source }

// Users lists the users, or only the enabled ones.
func (v View) Users(ctx context.Context, query api.UserQuery, enabledOnly bool) (api.Page[api.User], error) {
	keyOf := func(id string) string { return userKey(v.Tenant, id) }
	show := projections.Documents(keyOf, func(row *userRow) (*api.User, error) {
		if enabledOnly && row.Disabled || !projections.Matches(query.Search, row.ID, row.Name) {
			return nil, nil
		}
		return new(directory.Present(row.ID, row.UserSaved, directory.ETag(row.Changes))), nil
	})
	return projections.List(ctx, v.Source, projections.Under(allUsers.Prefix(v.Tenant)), query.Paging, show)
}

// Members gives the ids of a group's enabled users, at most limit of them.
func (v View) Members(ctx context.Context, group string, limit int) ([]string, error) {
	return projections.Read(ctx, v.Source, func(r projections.Reader) ([]string, error) {
		return r.Suffixes(projections.Under(groupMembers.Prefix(v.Tenant, group)), limit)
	})
}

// Tokens lists the API tokens.
func (v View) Tokens(ctx context.Context, part api.Paging) (api.Page[api.Token], error) {
	keyOf := func(id string) string { return tokenKey(v.Tenant, id) }
	show := projections.Documents(keyOf, func(row *tokenRow) (*api.Token, error) {
		return &api.Token{ID: row.ID, User: row.User, Name: row.Name, CreatedAt: row.CreatedAt}, nil
	})
	return projections.List(ctx, v.Source, projections.Under(allTokens.Prefix(v.Tenant)), part, show)
}
