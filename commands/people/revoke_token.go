package people

import (
	"context"
	"errors"

	"github.com/flowledger/flowledger/aggregates/directory"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/paging"
)

// RevokeToken revokes any token for an admin, and their own for anyone else.
func (h Handler) RevokeToken(ctx context.Context, id string) error {
	_, err := h.Store.Tokens.Record(ctx, h.Caller, id, func(token *directory.Token) ([]events.Fact, error) {
		own := token.Issued != nil && token.Issued.User == h.Caller.ID && h.Caller.Via == ""
		switch {
		case !own && !h.Caller.Admin:
			return nil, h.Caller.Require(api.RoleAdmin, "revoke others' tokens")
		case token.Issued == nil:
			return nil, api.NotFound.Errorf("there is no token %q", id)
		}
		return []events.Fact{&events.TokenRevoked{}}, nil
	})
	return err
}

// revokeTokensOf revokes all of a user's API tokens.
func (h Handler) revokeTokensOf(ctx context.Context, user string) error {
	views, err := h.Views.Current(ctx, h.Caller)
	if err != nil {
		return err
	}
	tokens := func(part api.Paging) (api.Page[api.Token], error) { return views.People().Tokens(ctx, part) }
	return paging.Each(tokens, func(token api.Token) error {
		if token.User != user {
			return nil
		}
		if err := h.RevokeToken(ctx, token.ID); !errors.Is(err, api.NotFound) {
			return err
		}
		return nil
	})
}

// Logout revokes the caller's token. The root token, and one that acts for someone, stay as they are.
func (h Handler) Logout(ctx context.Context) error {
	if h.Caller.Token.ID == "" {
		return nil
	}
	return h.RevokeToken(ctx, h.Caller.Token.ID)
}
