package commands

import (
	"cmp"
	"context"
	"time"

	"github.com/flowledger/flowledger/aggregates/directory"
	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// PutUser creates or replaces a user.
func (s *Session) PutUser(ctx context.Context, id string, put api.PutUser) (api.User, error) {
	if err := cmp.Or(s.require(api.RoleAdmin, "change users"), checkText("the name", put.Name, maxNameBytes),
		checkText("the password", put.Password, maxNameBytes)); err != nil {
		return api.User{}, err
	}
	done, err := s.engine.users.execute(ctx, s, change[*directory.User]{id: id,
		decide: func(user *directory.User, _ time.Time) (facts []events.Fact, _ *directory.User, err error) {
			hash := user.PasswordHash
			if put.Password != "" {
				// Setting the password that a user already has must not sign them out.
				err = s.engine.signIns.hashing(ctx, func() {
					if hash == "" || !passwordMatches(hash, put.Password) {
						hash = hashPassword(put.Password)
					}
				})
			}
			if err == nil {
				facts, err = user.Save(put, hash)
			}
			return facts, nil, err
		}})
	if err != nil {
		return api.User{}, err
	}
	return directory.Present(id, done.state.UserSaved), nil
}

// Me is the caller, with the roles and groups that count for this session.
func (s *Session) Me(context.Context) (api.User, error) {
	me := directory.Present(s.caller.ID, events.UserSaved{Name: s.name, Groups: s.caller.Groups})
	me.Roles = append(me.Roles, s.roles...)
	return me, s.refusal
}

// User reads one user.
func (s *Session) User(ctx context.Context, id string) (api.User, error) {
	role := api.RoleAdmin
	if id == s.caller.ID {
		role = api.RoleUser
	}
	if err := s.require(role, "read other users"); err != nil {
		return api.User{}, err
	}
	found, err := s.engine.users.read(ctx, s, id)
	if err != nil {
		return api.User{}, err
	} else if !found.state.Registered {
		return api.User{}, api.NotFound.Errorf("there is no user %q", id)
	}
	return directory.Present(id, found.state.UserSaved), nil
}

// Users lists the users.
func (s *Session) Users(ctx context.Context, query api.UserQuery) (api.Page[api.User], error) {
	if err := s.require(api.RoleAdmin, "list users"); err != nil {
		return api.Page[api.User]{}, err
	}
	return s.views().Users(ctx, query, false)
}

// Colleagues lists the names of enabled users.
func (s *Session) Colleagues(ctx context.Context, query api.UserQuery) (api.Page[api.Colleague], error) {
	if err := s.require(api.RoleUser, "list colleagues"); err != nil {
		return api.Page[api.Colleague]{}, err
	}
	users, err := s.views().Users(ctx, query, true)
	colleagues := api.Page[api.Colleague]{Items: make([]api.Colleague, len(users.Items)), Next: users.Next}
	for i, user := range users.Items {
		colleagues.Items[i] = api.Colleague{ID: user.ID, Name: user.Name}
	}
	return colleagues, err
}

// lookups is the directory as one command sees it.
type lookups struct {
	ctx     context.Context
	session *Session
}

func (l lookups) Manager(id string) (string, error) {
	found, err := l.session.engine.users.read(l.ctx, l.session, id)
	if err != nil {
		return "", err
	}
	return found.state.Manager, nil
}

func (l lookups) Members(group string) ([]string, error) {
	views, err := l.session.currentViews(l.ctx)
	if err != nil {
		return nil, err
	}
	members, err := views.Members(l.ctx, group, maxMembers+1)
	if len(members) > maxMembers {
		return nil, instance.TooManyMembers{Group: group, Limit: maxMembers}
	}
	return members, err
}

// maxMembers bounds a group that is looked up as a list, since the answer goes into the log.
const maxMembers = instance.MaxPeople
