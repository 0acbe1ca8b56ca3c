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
	issued := events.TokenIssued{User: asked.User, Name: asked.Name}
	if asked.ExpiresAt == nil {
		return h.issue(ctx, issued)
	}
	if !asked.ExpiresAt.After(h.Store.Now()) {
		return api.Token{}, api.InvalidRequest.Errorf("expiresAt has passed; give a time to come, or leave it out")
	}
	return h.issue(ctx, issued, &events.TokenExpirySet{ExpiresAt: asked.ExpiresAt.UTC()})
}

func (h Handler) issue(ctx context.Context, issued events.TokenIssued, more ...events.Fact) (api.Token, error) {
	token := access.Token{Tenant: h.Caller.Tenant, ID: repository.NewID(), Secret: rand.Text()}
	issued.Hash = access.HashSecret(token.Secret)
	issue := func(*directory.Token) ([]events.Fact, error) { return append([]events.Fact{&issued}, more...), nil }
	done, err := h.Store.Tokens.Record(ctx, h.Caller, token.ID, issue)
	if err != nil {
		return api.Token{}, err
	}
	return api.Token{
		ID: token.ID, Token: token.String(), User: issued.User, Name: issued.Name,
		CreatedAt: done.At, ExpiresAt: instance.Optional(done.State.ExpiresAt),
	}, nil
}
