package people

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/directory"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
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

// Logout revokes the caller's token. The root token, and one that acts for someone, stay as they are.
func (h Handler) Logout(ctx context.Context) error {
	if h.Caller.Token.ID == "" {
		return nil
	}
	return h.RevokeToken(ctx, h.Caller.Token.ID)
}
