package people

import (
	"context"
	"time"

	"github.com/flowledger/flowledger/aggregates/directory"

	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/input"
)

// signInLife is how long a sign-in lasts.
const signInLife = 12 * time.Hour

// Login gives an expiring token for a right password. It takes as long, and answers alike, for a wrong name. The
// handler's caller has only a tenant, and source is their network address.
func (h Handler) Login(ctx context.Context, login api.Login, source string) (api.Token, error) {
	if err := values.CheckID("the tenant", h.Caller.Tenant); err != nil {
		return api.Token{}, err
	}
	if err := input.CheckName("the user", login.User); err != nil {
		return api.Token{}, err
	}
	if err := input.CheckName("the password", login.Password); err != nil {
		return api.Token{}, err
	}
	user, err := h.authenticate(ctx, login, source)
	if err != nil {
		return api.Token{}, err
	}
	return h.signIn(ctx, user)
}

// authenticate gives the enabled user whose password it is, and counts a wrong one.
func (h Handler) authenticate(ctx context.Context, login api.Login, source string) (*directory.User, error) {
	limits := limitsOf(h.Caller.Tenant, login.User, source)
	if err := h.SignIns.check(ctx, limits, h.Store.Now()); err != nil {
		return nil, err
	}
	user, err := h.Store.Users.State(ctx, h.Caller, login.User)
	if err != nil {
		return nil, err
	}
	err = h.SignIns.onHashingCore(ctx, func() error {
		// Guesses sent all at once are counted one by one, as their turns come.
		if err := h.SignIns.check(ctx, limits, h.Store.Now()); err != nil {
			return err
		}
		if !passwordMatches(user.PasswordHash, login.Password) || user.Disabled {
			h.SignIns.fail(ctx, limits, h.Store.Now())
			return api.Unauthenticated.Errorf("the name or the password is wrong")
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	h.SignIns.succeed(ctx, limits, h.Store.Now())
	return user, nil
}

func (h Handler) signIn(ctx context.Context, user *directory.User) (api.Token, error) {
	h.Caller.ID = user.ID
	expiresAt := h.Store.Now().Add(signInLife)
	return h.issue(ctx, events.TokenIssued{User: user.ID, ExpiresAt: expiresAt, Generation: user.Generation})
}
