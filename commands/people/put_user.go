package people

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/directory"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/commands/people/passwords"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/input"
)

// PutUser creates or replaces a user.
func (h Handler) PutUser(ctx context.Context, id string, put api.PutUser) (api.User, error) {
	if err := h.Caller.Require(api.RoleAdmin, "change users"); err != nil {
		return api.User{}, err
	}
	return h.change(ctx, id, func(*directory.User) (api.PutUser, error) { return put, nil })
}

// edit gives a user as they are to be, from how they are. It may be called several times.
type edit func(*directory.User) (api.PutUser, error)

// change saves a user. A move takes the lock, so that the department is not deleted meanwhile.
func (h Handler) change(ctx context.Context, id string, edit edit) (api.User, error) {
	user, err := h.Store.Users.State(ctx, h.Caller, id)
	if err != nil {
		return api.User{}, err
	}
	put, err := edit(user)
	if err != nil {
		return api.User{}, err
	}
	if !moves(user, put) {
		return h.save(ctx, id, edit)
	}
	held, unlock, err := h.lock(ctx)
	if err != nil {
		return api.User{}, err
	}
	defer unlock()
	return h.save(held, id, edit)
}

// moves reports whether a change puts a user into a department that they are not in.
func moves(user *directory.User, put api.PutUser) bool {
	return put.Department != nil && *put.Department != "" && *put.Department != user.Department
}

// save is change for a caller who holds the lock, or needs none.
func (h Handler) save(ctx context.Context, id string, edit edit) (api.User, error) {
	user, err := h.Store.Users.State(ctx, h.Caller, id)
	if err != nil {
		return api.User{}, err
	}
	put, err := edit(user)
	if err != nil {
		return api.User{}, err
	}
	// Whatever would be refused is refused before another stream is written to.
	if err := checkSave(user, put); err != nil {
		return api.User{}, err
	}
	if moves(user, put) {
		if err := h.ensureDepartment(ctx, *put.Department, ""); err != nil {
			return api.User{}, err
		}
	}
	// Tokens go while they do not work: before their user is enabled, or after they are disabled.
	if put.RevokeTokens && !put.Disabled {
		if err := h.revokeTokensOf(ctx, id); err != nil {
			return api.User{}, err
		}
	}
	done, err := h.Store.Users.Record(ctx, h.Caller, id, func(user *directory.User) ([]events.Fact, error) {
		put, err := edit(user)
		if err != nil {
			return nil, err
		}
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
	return done.State.Present(done.State.ETag()), nil
}

// checkSave gives the refusal that a change would meet now.
func checkSave(user *directory.User, put api.PutUser) error {
	if err := input.CheckName("the name", put.Name); err != nil {
		return err
	}
	if err := input.CheckName("the password", put.Password); err != nil {
		return err
	}
	_, err := user.Save(put, "")
	return err
}

// hashAfter is a user's hash once a password is set. Setting the one that they have must not sign them out.
func (h Handler) hashAfter(ctx context.Context, hash, password string) (string, error) {
	if password == "" {
		return hash, nil
	}
	err := h.SignIns.OnHashingCore(ctx, func() error {
		if hash == "" || !passwords.Matches(hash, password) {
			hash = passwords.Hash(password)
		}
		return nil
	})
	return hash, err
}
