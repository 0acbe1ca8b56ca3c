package projections

import (
	"context"
	"iter"
	"time"

	"github.com/flowledger/flowledger/aggregates/directory"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// The people view lists users, the members of groups, and API tokens. It holds no hash.
const (
	allUsers     index = 'u' // tenant: id
	groupMembers index = 'g' // tenant, group: id
	allTokens    index = 't' // tenant: id
)

func userKey(tenant, id string) string  { return key("u", tenant, id) }
func tokenKey(tenant, id string) string { return key("t", tenant, id) }

type userRow struct {
	Tenant, ID string
	events.UserSaved
}

func (u *userRow) entries(add func(string)) {
	add(allUsers.entry(u.ID, u.Tenant))
	for _, group := range u.Groups {
		if !u.Disabled {
			add(groupMembers.entry(u.ID, u.Tenant, group))
		}
	}
}

type tokenRow struct {
	Tenant, ID, User, Name string
	CreatedAt              time.Time
}

func (t *tokenRow) entries(add func(string)) { add(allTokens.entry(t.ID, t.Tenant)) }

var peopleProjection = projection{
	name: "people", version: 1,
	project: func(tx *transaction, _ events.Position, batch iter.Seq[*events.Event]) (err error) {
		for e := range batch {
			switch f := e.Fact.(type) {
			case *events.UserSaved:
				tenant, _, id := e.Stream.Parts()
				_, err = edit[userRow](tx, userKey(tenant, id))
				tx.put(userKey(tenant, id), &userRow{tenant, id, *f})
			case *events.TokenIssued:
				if tenant, _, id := e.Stream.Parts(); f.ExpiresAt.IsZero() {
					tx.put(tokenKey(tenant, id), &tokenRow{tenant, id, f.User, f.Name, e.At})
				}
			case *events.TokenRevoked:
				tenant, _, id := e.Stream.Parts()
				_, err = edit[tokenRow](tx, tokenKey(tenant, id))
				tx.put(tokenKey(tenant, id), nil)
			}
			if err != nil {
				return err
			}
		}
		return nil
	},
}

// Users lists the users, or only the enabled ones.
func (t Tenant) Users(ctx context.Context, query api.UserQuery, enabledOnly bool) (api.Page[api.User], error) {
	return read(ctx, t.people, t.at, func(r reader) (api.Page[api.User], error) {
		keyOf := func(id string) string { return userKey(t.name, id) }
		return list(r, span{prefixes: []string{allUsers.prefix(t.name)}}, query.Paging, keyOf,
			func(row *userRow) (*api.User, error) {
				if enabledOnly && row.Disabled || !matches(query.Search, row.ID, row.Name) {
					return nil, nil
				}
				user := directory.Present(row.ID, row.UserSaved)
				return &user, nil
			})
	})
}

// Members gives the ids of a group's enabled users, at most limit of them.
func (t Tenant) Members(ctx context.Context, group string, limit int) ([]string, error) {
	return read(ctx, t.people, t.at, func(r reader) ([]string, error) {
		return r.tails(span{prefixes: []string{groupMembers.prefix(t.name, group)}}, limit)
	})
}

// Tokens lists the API tokens.
func (t Tenant) Tokens(ctx context.Context, paging api.Paging) (api.Page[api.Token], error) {
	return read(ctx, t.people, t.at, func(r reader) (api.Page[api.Token], error) {
		keyOf := func(id string) string { return tokenKey(t.name, id) }
		return list(r, span{prefixes: []string{allTokens.prefix(t.name)}}, paging, keyOf,
			func(row *tokenRow) (*api.Token, error) {
				return &api.Token{ID: row.ID, User: row.User, Name: row.Name, CreatedAt: row.CreatedAt}, nil
			})
	})
}
