package engine

import (
	"cmp"
	"context"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/core/access"
	"github.com/flowledger/flowledger/internal/web/gate"
	"github.com/flowledger/flowledger/queries/identity"
)

// Gate admits the callers of the HTTP API and the console.
func (e *Engine) Gate() gate.Console { return entrance{e} }

type entrance struct{ *Engine }

func (e entrance) Admit(ctx context.Context, credentials gate.Credentials) (gate.Session, error) {
	admitted, err := e.admit(ctx, credentials)
	if err != nil {
		return nil, err
	}
	return admitted, nil
}

func (e entrance) AdmitVisitor(ctx context.Context, credentials gate.Credentials) (gate.Visitor, error) {
	admitted, err := e.admit(ctx, credentials)
	if err != nil {
		return nil, err
	}
	admitted.caller.KnownUsers = true
	return admitted, nil
}

func (e entrance) admit(ctx context.Context, credentials gate.Credentials) (*session, error) {
	if err := e.Err(); err != nil {
		return nil, err
	}
	caller, err := e.authenticator.Admit(ctx, identity.Credentials(credentials))
	if err != nil {
		return nil, err
	}
	return e.sessionOf(caller), nil
}

func (e entrance) Login(ctx context.Context, tenant string, login api.Login, source string) (api.Token, error) {
	nobody := &access.Caller{Tenant: cmp.Or(tenant, access.DefaultTenant)}
	return e.commands.People(nobody).Login(ctx, login, source)
}
