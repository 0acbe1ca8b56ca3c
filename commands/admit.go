package commands

import (
	"cmp"
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"slices"
	"time"

	"github.com/flowledger/flowledger/aggregates/directory"
	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/web/gate"
	"github.com/flowledger/flowledger/projections"
)

// DefaultTenant is the tenant of a caller who names none.
const DefaultTenant = "default"

var _ gate.Gate = (*Engine)(nil)

// Admit checks credentials and gives a session for one request.
func (e *Engine) Admit(ctx context.Context, credentials gate.Credentials) (gate.Session, error) {
	digest := sha256.Sum256([]byte(credentials.Token))
	isRoot := e.RootToken != "" && subtle.ConstantTimeCompare(digest[:], e.rootHash[:]) == 1
	token, isToken := parseToken(credentials.Token)
	s := &Session{engine: e, tenant: token.tenant}
	switch {
	case isRoot:
		s.tenant, s.identity = cmp.Or(credentials.Tenant, DefaultTenant), rootIdentity
	case credentials.Token == "":
		return nil, api.Unauthenticated.Errorf("send a token as Authorization: Bearer TOKEN")
	case !isToken:
		return nil, badToken()
	}
	if err := cmp.Or(values.CheckID("the tenant", s.tenant), s.carry(ctx, credentials.Position)); err != nil {
		return nil, err
	}
	if !isRoot {
		if err := s.identify(ctx, token); err != nil {
			return nil, err
		}
	}
	if credentials.Tenant != "" && credentials.Tenant != s.tenant {
		return nil, api.Forbidden.Errorf("this token belongs to tenant %q", s.tenant)
	}
	if err := s.actFor(ctx, credentials.User, credentials.Groups); err != nil {
		return nil, err
	}
	return s, nil
}

// Trusted gives a session to a program that embeds the engine: the root's, or that of a person for whom the root acts.
func (e *Engine) Trusted(tenant string, person *string, groups []string) *Session {
	s := &Session{engine: e, tenant: cmp.Or(tenant, DefaultTenant), identity: rootIdentity}
	err := values.CheckID("the tenant", s.tenant)
	if err == nil && person != nil {
		err = cmp.Or(values.CheckID("the person acted for", *person), s.actFor(e.life, *person, groups))
	}
	if err != nil {
		s.identity, s.refusal = identity{}, err
	}
	return s
}

func badToken() error {
	return api.Unauthenticated.Errorf("the token is wrong, has expired or was revoked; sign in again")
}

// carry takes on the position that a caller has seen. One past the head comes from before a restore, and counts as
// the head.
func (s *Session) carry(ctx context.Context, text string) error {
	position, err := projections.ParsePosition(text)
	if e := s.engine; err == nil && position > e.Seen() {
		var head events.Position
		head, err = e.Log.Head(ctx)
		if err != nil {
			return logFailure(ctx, err)
		}
		position = min(position, head)
	}
	s.position.raise(position)
	return err
}

// awaitPeople gives the feed a moment to reach the caller's position, which spares reading users and tokens from a
// shared log.
func (s *Session) awaitPeople(ctx context.Context) {
	if e := s.engine; e.SharedLog && e.Feed.Head() < s.position.get() {
		ctx, cancel := context.WithTimeout(ctx, 50*time.Millisecond)
		defer cancel()
		_ = e.Feed.Await(ctx, s.position.get()) // If it does not, they are read.
	}
}

func (s *Session) identify(ctx context.Context, presented presentedToken) error {
	s.awaitPeople(ctx)
	token, err := s.engine.tokens.recall(ctx, s, presented.id)
	if err == nil && token.Issued == nil && s.engine.SharedLog {
		// It may have been issued by another node a moment ago.
		var found *snapshot[*directory.Token]
		found, err = s.engine.tokens.read(ctx, s, presented.id)
		if err == nil {
			token = found.state
		}
	}
	if err != nil {
		return err
	} else if !token.Opens(hashSecret(presented.secret), s.engine.now()) {
		return badToken()
	}
	user, err := s.engine.users.recall(ctx, s, token.Issued.User)
	if err != nil {
		return err
	} else if !token.Serves(user) {
		return badToken()
	}
	admin := slices.Contains(user.Rights(), api.RoleAdmin)
	s.identity = identity{
		caller: instance.Caller{
			ID: user.ID, Groups: user.Groups, Admin: admin,
			Restricted: !admin && !slices.Contains(user.Rights(), api.RoleWorker),
		},
		name: user.Name, token: presented, roles: user.Rights(),
	}
	if !admin && slices.Contains(user.Rights(), api.RoleApp) {
		// An application is no person, whatever other roles it has.
		s.roles = slices.DeleteFunc(slices.Clone(user.Rights()), func(role api.Role) bool { return role == api.RoleUser })
	} else if !slices.Contains(user.Rights(), api.RoleUser) {
		s.roles = append(slices.Clip(user.Rights()), api.RoleUser)
	}
	return nil
}

var onlyUser = []api.Role{api.RoleUser}

// actFor turns an admin's or an application's session into a person's.
func (s *Session) actFor(ctx context.Context, id string, groups []string) error {
	switch {
	case id == "" && len(groups) == 0:
		return nil
	case !s.caller.Admin && !slices.Contains(s.roles, api.RoleApp):
		return api.Forbidden.Errorf("only an admin or an application may act for someone else, or add groups")
	case id == "":
		return api.InvalidRequest.Errorf("Flowledger-Groups needs a person to add them to; name one in Flowledger-User")
	}
	if err := cmp.Or(directory.CheckPerson("the person acted for", id), directory.CheckGroups(groups)); err != nil {
		return err
	}
	s.awaitPeople(ctx)
	user, err := s.engine.users.recall(ctx, s, id)
	if err != nil {
		return err
	} else if user.Disabled {
		return api.Forbidden.Errorf("%s is disabled, so nobody can act for them", id)
	}
	s.identity = identity{
		caller: instance.Caller{ID: id, Groups: instance.Union(slices.Clip(user.Groups), groups), Via: s.caller.ID},
		name:   user.Name, roles: onlyUser,
	}
	return nil
}
