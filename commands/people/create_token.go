package people

import (
	"context"
	"crypto/rand"

	"github.com/flowledger/flowledger/aggregates/directory"
	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/access"
	"github.com/flowledger/flowledger/internal/core/input"
	"github.com/flowledger/flowledger/internal/core/repository"
)

// CreateToken makes an API token.
func (h Handler) CreateToken(ctx context.Context, asked api.CreateToken) (api.Token, error) {
	if err := h.Caller.Require(api.RoleAdmin, "make tokens"); err != nil {
		return api.Token{}, err
	}
	if err := directory.CheckPerson("the user", asked.User); err != nil {
		return api.Token{}, err
	}
	if err := input.CheckName("the name", asked.Name); err != nil {
		return api.Token{}, err
	}
	user, err := h.Store.Users.State(ctx, h.Caller, asked.User)
	if err != nil {
		return api.Token{}, err
	}
	if !user.Registered {
		return api.Token{}, directory.UserNotFound(asked.User)
	}
	return h.issue(ctx, events.TokenIssued{User: asked.User, Name: asked.Name})
}

func (h Handler) issue(ctx context.Context, issued events.TokenIssued) (api.Token, error) {
	token := access.Token{Tenant: h.Caller.Tenant, ID: repository.NewID(), Secret: rand.Text()}
	issued.Hash = access.HashSecret(token.Secret)
	issue := func(*directory.Token) ([]events.Fact, error) { return []events.Fact{&issued}, nil }
	done, err := h.Store.Tokens.Record(ctx, h.Caller, token.ID, issue)
	if err != nil {
		return api.Token{}, err
	}
	return api.Token{
		ID: token.ID, Token: token.String(), User: issued.User, Name: issued.Name,
		CreatedAt: done.At, ExpiresAt: instance.Optional(issued.ExpiresAt),
	}, nil
}
