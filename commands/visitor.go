package commands

import (
	"cmp"
	"context"

	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/web/gate"
)

var _ gate.Console = (*Engine)(nil)

// AdmitVisitor checks credentials and gives a session for one page.
func (e *Engine) AdmitVisitor(ctx context.Context, credentials gate.Credentials) (gate.Visitor, error) {
	session, err := e.Admit(ctx, credentials)
	if err != nil {
		return nil, err
	}
	return session.(*Session), nil
}

// Colleague reads a registered user's name.
func (s *Session) Colleague(ctx context.Context, id string) (api.Colleague, error) {
	if err := cmp.Or(s.require(api.RoleUser, "list colleagues"), values.CheckID("the user", id)); err != nil {
		return api.Colleague{}, err
	}
	user, err := s.engine.users.recall(ctx, s, id)
	if err != nil {
		return api.Colleague{}, err
	} else if !user.Registered {
		return api.Colleague{}, api.NotFound.Errorf("there is no user %q", id)
	}
	return api.Colleague{ID: id, Name: cmp.Or(user.Name, id)}, nil
}

// Preview gives the models of a file with their problems.
func (s *Session) Preview(ctx context.Context, definitionID string, file api.File) ([]gate.Preview, error) {
	if err := s.require(api.RoleDesigner, "validate definitions"); err != nil {
		return nil, err
	}
	drafts, err := s.readDrafts(file, definitionID)
	previews := make([]gate.Preview, len(drafts))
	for i := 0; i < len(drafts) && err == nil; i++ {
		previews[i].Model = drafts[i].model
		previews[i].Problems, err = s.problems(ctx, drafts[i].model, drafts[i].notes)
	}
	return previews, err
}

// WorkChanged is closed when an instance of the tenant, or of one that shares its signal, next changes.
func (s *Session) WorkChanged() <-chan struct{} {
	return s.engine.workChanged[s.engine.bucket(s.tenant)].Next()
}
