package people

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/directory"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/input"
)

// PutUser creates or replaces a user.
func (h Handler) PutUser(ctx context.Context, id string, put api.PutUser) (api.User, error) {
	if err := h.Caller.Require(api.RoleAdmin, "change users"); err != nil {
		return api.User{}, err
	}
	if err := input.CheckName("the name", put.Name); err != nil {
		return api.User{}, err
	}
	if err := input.CheckName("the password", put.Password); err != nil {
		return api.User{}, err
	}
	// Tokens go while they do not work: before their user is enabled, or after they are disabled.
	if put.RevokeTokens && !put.Disabled {
		if err := h.checkSave(ctx, id, put); err != nil {
			return api.User{}, err
		}
		if err := h.revokeTokensOf(ctx, id); err != nil {
			return api.User{}, err
		}
	}
	done, err := h.Store.Users.Record(ctx, h.Caller, id, func(user *directory.User) ([]events.Fact, error) {
		hash, err := h.hashAfter(ctx, user.PasswordHash, put.Password)
		if err != nil {
			return nil, err
		}
		return user.Save(put, hash)
	})
	if err != nil {
		return api.User{}, err
	}
	if put.RevokeTokens && put.Disabled {
		if err := h.revokeTokensOf(ctx, id); err != nil {
			return api.User{}, api.Unavailable.Errorf("%q is disabled, but their tokens are not all revoked; "+
				"save them again: %v", id, err)
		}
	}
	return directory.Present(id, done.State.UserSaved, done.State.ETag()), nil
}

// checkSave gives the refusal that a change would meet now.
func (h Handler) checkSave(ctx context.Context, id string, put api.PutUser) error {
	user, err := h.Store.Users.State(ctx, h.Caller, id)
	if err != nil {
		return err
	}
	_, err = user.Save(put, "")
	return err
}

// hashAfter is a user's hash once a password is set. Setting the one that they have must not sign them out.
func (h Handler) hashAfter(ctx context.Context, hash, password string) (string, error) {
	if password == "" {
		return hash, nil
	}
	err := h.SignIns.onHashingCore(ctx, func() error {
		if hash == "" || !passwordMatches(hash, password) {
			hash = hashPassword(password)
		}
		return nil
	})
	return hash, err
}
