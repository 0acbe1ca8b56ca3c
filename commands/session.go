package commands

import (
	"context"
	"slices"
	"unicode/utf8"

	"github.com/google/uuid"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/base/sealed"
	"github.com/flowledger/flowledger/internal/web/gate"
	"github.com/flowledger/flowledger/projections"
)

// Session is one caller in one tenant.
type Session struct {
	sealed.Mark
	engine *Engine
	tenant string
	identity
	// causation is the event that a subscriber is following up.
	causation string
	position  highWater
	// refusal, if set, is why the session could not be made, and the answer to everything.
	refusal error
}

// identity is who a caller is and what they may do.
type identity struct {
	caller instance.Caller
	name   string
	roles  []api.Role
	root   bool
	// token is the one that the caller came with.
	token presentedToken
}

var _ gate.Session = (*Session)(nil)

var rootIdentity = identity{
	caller: instance.Caller{ID: instance.RootActor, Admin: true}, roles: []api.Role{api.RoleAdmin, api.RoleUser},
	root: true,
}

// System is the session of timers and subscribers.
func (e *Engine) System(tenant, causation string) *Session {
	return &Session{
		engine: e, tenant: tenant, causation: causation,
		identity: identity{caller: instance.Caller{ID: instance.SystemActor, Admin: true}},
	}
}

// require lets through admins and those with a role.
func (s *Session) require(role api.Role, action string) error {
	switch {
	case s.refusal != nil:
		return s.refusal
	case s.caller.Admin || slices.Contains(s.roles, role):
		return nil
	case !slices.Contains(s.roles, api.RoleUser):
		return api.Forbidden.Errorf("an application acts only for someone; name them in Flowledger-User")
	}
	return api.Forbidden.Errorf("%s may not %s: that takes the role %s", s.caller.ID, action, role)
}

func (s *Session) requireRoot(action string) error {
	if s.refusal != nil {
		return s.refusal
	} else if !s.root {
		return api.Forbidden.Errorf("only the root token may %s, since that concerns all tenants", action)
	}
	return nil
}

// IsRoot reports whether the caller holds the root token and acts for nobody.
func (s *Session) IsRoot() bool { return s.root }

// Position is the furthest point of the log that the session has written or seen.
func (s *Session) Position() string {
	return projections.FormatPosition(max(s.position.get(), s.engine.written.get()))
}

// views gives read models that hold what this node has written and what the caller has seen.
func (s *Session) views() projections.Tenant {
	s.position.raise(s.engine.Seen())
	return s.engine.ReadModels.Of(s.tenant, s.position.get())
}

// currentViews gives read models that hold what any node has acknowledged, for a command that decides by them.
func (s *Session) currentViews(ctx context.Context) (projections.Tenant, error) {
	if s.engine.SharedLog {
		head, err := s.engine.Log.Head(ctx)
		if err != nil {
			return projections.Tenant{}, logFailure(ctx, err)
		}
		s.position.raise(head)
	}
	return s.views(), nil
}

// maxNameBytes bounds a name or a key.
const maxNameBytes = 1 << 10

func checkText(what, text string, limit int) error {
	switch {
	case len(text) > limit:
		return api.TooLarge.Errorf("%s has %d bytes, and may have %d", what, len(text), limit)
	case !utf8.ValidString(text):
		return api.InvalidRequest.Errorf("%s is not UTF-8", what)
	}
	return nil
}

func checkComment(comment string) error {
	return checkText("the comment", comment, instance.MaxTextBytes)
}

// newID is unique, and sorts by time, which keeps a store's writes close together.
func newID() string { return uuid.Must(uuid.NewV7()).String() }
