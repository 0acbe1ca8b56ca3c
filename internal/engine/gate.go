package engine

import (
	"cmp"
	"context"

	"github.com/flowledger/flowledger/aggregates/directory"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/core/access"
	"github.com/flowledger/flowledger/internal/core/paging"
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

func (e entrance) SignOn(ctx context.Context, tenant string, claims directory.Claims) (api.Token, string, error) {
	system := access.System(cmp.Or(tenant, access.DefaultTenant), "")
	token, err := e.commands.People(system).SignOn(ctx, claims)
	return token, paging.FormatPosition(system.Seen.Get()), err
}

func (e entrance) AdmitProvisioner(ctx context.Context, credentials gate.Credentials) (gate.Provisioner, error) {
	if err := e.Err(); err != nil {
		return nil, err
	}
	caller, err := e.authenticator.Admit(ctx, identity.Credentials(credentials))
	if err != nil {
		return nil, err
	}
	return e.sessionOf(caller), caller.Require(api.RoleAdmin, "provision users")
}
