// Package identity finds out who a caller is.
package identity

import (
	"cmp"
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"slices"
	"time"

	"github.com/flowledger/flowledger/aggregates/directory"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/core/access"
	"github.com/flowledger/flowledger/internal/core/paging"
	"github.com/flowledger/flowledger/internal/core/repository"
)

// Credentials are what a request says of its caller.
type Credentials struct {
	Token  string
	Tenant string
	// User is the person acted for, and Groups their extra groups.
	User   string
	Groups []string
	// Position is what the caller has already seen, perhaps on another node.
	Position string
}

// Authenticator checks credentials.
type Authenticator struct {
	store *repository.Store
	// rootHash is nil if there is no root token.
	rootHash []byte
}

// NewAuthenticator makes one whose root token opens everything. If that is empty, nothing does.
func NewAuthenticator(store *repository.Store, rootToken string) *Authenticator {
	a := &Authenticator{store: store}
	if rootToken != "" {
		digest := sha256.Sum256([]byte(rootToken))
		a.rootHash = digest[:]
	}
	return a
}

// Admit gives the caller of one request. It costs no round trip to the log once a token is known.
func (a *Authenticator) Admit(ctx context.Context, credentials Credentials) (*access.Caller, error) {
	caller, err := a.claimed(credentials)
	if err != nil {
		return nil, err
	}
	if err := values.CheckID("the tenant", caller.Tenant); err != nil {
		return nil, err
	}
	if err := a.carry(ctx, caller, credentials.Position); err != nil {
		return nil, err
	}
	if !caller.Root {
		caller.Identity, err = OfToken(ctx, a.store, caller)
		if err != nil {
			return nil, err
		}
	}
	if credentials.Tenant != "" && credentials.Tenant != caller.Tenant {
		return nil, api.Forbidden.Errorf("this token belongs to tenant %q", caller.Tenant)
	}
	if credentials.User == "" && len(credentials.Groups) == 0 {
		return caller, nil
	}
	if err := a.actFor(ctx, caller, credentials.User, credentials.Groups); err != nil {
		return nil, err
	}
	return caller, nil
}

// claimed is the root, or a caller whose token has yet to be checked.
func (a *Authenticator) claimed(credentials Credentials) (*access.Caller, error) {
	if digest := sha256.Sum256([]byte(credentials.Token)); subtle.ConstantTimeCompare(digest[:], a.rootHash) == 1 {
		return &access.Caller{Tenant: cmp.Or(credentials.Tenant, access.DefaultTenant), Identity: access.RootIdentity}, nil
	}
	if credentials.Token == "" {
		return nil, api.Unauthenticated.Errorf("send a token as Authorization: Bearer TOKEN")
	}
	token, wellFormed := access.ParseToken(credentials.Token)
	if !wellFormed {
		return nil, badToken()
	}
	return &access.Caller{Tenant: token.Tenant, Identity: access.Identity{Token: token}}, nil
}

// carry takes on the position that a caller has seen. One past the head comes from before a restore, and counts as
// the head.
func (a *Authenticator) carry(ctx context.Context, caller *access.Caller, text string) error {
	position, err := paging.ParsePosition(text)
	if err != nil {
		return err
	}
	if position > a.store.Seen() {
		head, err := a.store.Head(ctx)
		if err != nil {
			return err
		}
		position = min(position, head)
	}
	caller.Carried = position
	caller.Seen.Raise(position)
	if a.store.SharedLog && a.store.Feed.Head() < position {
		// Giving the feed a moment spares reading users and tokens from the log.
		ctx, cancel := context.WithTimeout(ctx, 50*time.Millisecond)
		defer cancel()
		_ = a.store.Feed.Await(ctx, position)
	}
	return nil
}

// Root is the caller of a program that embeds the engine. If the tenant is no id, it is refused everything.
func (a *Authenticator) Root(tenant string) *access.Caller {
	tenant = cmp.Or(tenant, access.DefaultTenant)
	if err := values.CheckID("the tenant", tenant); err != nil {
		return &access.Caller{Tenant: tenant, Refusal: err}
	}
	return &access.Caller{Tenant: tenant, Identity: access.RootIdentity}
}

// Person is someone for whom such a program acts. If it may not, they are refused everything.
func (a *Authenticator) Person(ctx context.Context, tenant, id string, groups []string) *access.Caller {
	caller := a.Root(tenant)
	if caller.Refusal != nil {
		return caller
	}
	err := values.CheckID("the person acted for", id)
	if err == nil {
		err = a.actFor(ctx, caller, id, groups)
	}
	if err != nil {
		return &access.Caller{Tenant: caller.Tenant, Refusal: err}
	}
	return caller
}

var onlyUser = []api.Role{api.RoleUser}

// actFor turns an admin or an application into the person whom they act for.
func (a *Authenticator) actFor(ctx context.Context, caller *access.Caller, id string, groups []string) error {
	switch {
	case !caller.Admin && !slices.Contains(caller.Roles, api.RoleApp):
		return api.Forbidden.Errorf("only an admin or an application may act for someone else, or add groups")
	case id == "":
		return api.InvalidRequest.Errorf("Flowledger-Groups needs a person to add them to; name one in Flowledger-User")
	}
	if err := directory.CheckPerson("the person acted for", id); err != nil {
		return err
	}
	if err := directory.CheckGroups(groups); err != nil {
		return err
	}
	user, err := a.store.Users.Recall(ctx, caller, id)
	if err != nil {
		return err
	}
	if user.Disabled {
		return api.Forbidden.Errorf("%s is disabled, so nobody can act for them", id)
	}
	person, err := personOf(ctx, a.store, caller, user)
	if err != nil {
		return err
	}
	person.Groups, person.Via = values.Union(person.Groups, groups), caller.ID
	caller.Identity = access.Identity{Caller: person, Name: user.Name, Roles: onlyUser}
	return nil
}
