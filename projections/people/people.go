// Package people is the read model of users, the members of groups, and API tokens. It holds no hash.
package people

import (
	"time"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/projections"
	"github.com/flowledger/flowledger/projections/sorted"
)

// Projection is the read model's rule.
var Projection = projections.Projection{Name: "people", Version: 2, Project: projections.EachEvent(project)}

const (
	allUsers     sorted.List = 'u' // tenant: id
	groupMembers sorted.List = 'g' // tenant, group: id
	allTokens    sorted.List = 't' // tenant: id
)

func userKey(tenant, id string) string  { return projections.Key("u", tenant, id) }
func tokenKey(tenant, id string) string { return projections.Key("t", tenant, id) }

type userRow struct {
	Tenant, ID string
	events.UserSaved
	// Changes counts the user's events.
	Changes int
}

func (u *userRow) Entries(add func(string)) {
	add(allUsers.Entry(u.ID, u.Tenant))
	if u.Disabled {
		return
	}
	for _, group := range u.Groups {
		add(groupMembers.Entry(u.ID, u.Tenant, group))
	}
}

type tokenRow struct {
	Tenant, ID, User, Name string
	CreatedAt              time.Time
}

func (t *tokenRow) Entries(add func(string)) { add(allTokens.Entry(t.ID, t.Tenant)) }

func project(tx *projections.Transaction, e *events.Event) error {
	switch f := e.Fact.(type) {
	case *events.UserSaved:
		tenant, _, id := e.Stream.Parts()
		return projections.Replace(tx, userKey(tenant, id), &userRow{tenant, id, *f, e.Revision + 1})
	case *events.PasswordSet, *events.SignInsEnded:
		tenant, _, id := e.Stream.Parts()
		row, err := projections.Edit[userRow](tx, userKey(tenant, id))
		if err != nil || row == nil {
			return err
		}
		row.Changes = e.Revision + 1
	case *events.TokenIssued:
		if isSignIn := !f.ExpiresAt.IsZero(); !isSignIn {
			tenant, _, id := e.Stream.Parts()
			tx.Put(tokenKey(tenant, id), &tokenRow{tenant, id, f.User, f.Name, e.At})
		}
	case *events.TokenRevoked:
		tenant, _, id := e.Stream.Parts()
		return projections.Delete[tokenRow](tx, tokenKey(tenant, id))
	}
	return nil
}
