package people

import (
	"context"
	"slices"
	"time"

	"github.com/flowledger/flowledger/aggregates/directory"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/commands/people/passwords"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/access"
	"github.com/flowledger/flowledger/internal/core/input"
)

// signInLife is how long a sign-in lasts.
const signInLife = 12 * time.Hour

// Login gives an expiring token for a right password. It takes as long, and answers alike, for a wrong name. The
// handler's caller has only a tenant, and source is their network address. A capital or a space too many in the
// user's or the tenant's name is forgiven, if that leaves one account.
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
	tenant, user, err := h.authenticate(ctx,
		passwords.MeantBy(passwords.Account{Tenant: h.Caller.Tenant, User: login.User}), login.Password, source)
	if err != nil {
		return api.Token{}, err
	}
	h.Caller.Tenant = tenant
	return h.signIn(ctx, user)
}

// authenticate gives the enabled user whose password it is, and their tenant. A wrong password counts against
// every account that may be meant, so no way of spelling a name gives more guesses.
func (h Handler) authenticate(
	ctx context.Context, meant []passwords.Account, password, source string,
) (tenant string, user *directory.User, err error) {
	limits := passwords.LimitsOf(meant, source)
	if err := h.SignIns.Check(ctx, limits, h.Store.Now()); err != nil {
		return "", nil, err
	}
	users, err := h.usersOf(ctx, meant)
	if err != nil {
		return "", nil, err
	}
	chosen := choose(users)
	user = users[chosen]
	err = h.SignIns.OnHashingCore(ctx, func() error {
		// Guesses sent all at once are counted one by one, as their turns come.
		if err := h.SignIns.Check(ctx, limits, h.Store.Now()); err != nil {
			return err
		}
		if !passwords.Matches(user.PasswordHash, password) || user.Disabled {
			h.SignIns.Fail(ctx, limits, h.Store.Now())
			return api.Unauthenticated.Errorf("the name or the password is wrong")
		}
		return nil
	})
	if err != nil {
		return "", nil, err
	}
	for i, who := range meant {
		// The owner of "Lin" must not wipe out their guesses at "lin".
		if i == chosen || !users[i].Registered {
			h.SignIns.Succeed(ctx, who, source, h.Store.Now())
		}
	}
	return meant[chosen].Tenant, user, nil
}

func (h Handler) usersOf(ctx context.Context, accounts []passwords.Account) ([]*directory.User, error) {
	users := make([]*directory.User, len(accounts))
	for i, who := range accounts {
		var err error
		users[i], err = h.Store.Users.State(ctx, &access.Caller{Tenant: who.Tenant}, who.User)
		if err != nil {
			return nil, err
		}
	}
	return users, nil
}

// choose gives the place of the only user who is registered. With none or several it is the first, as typed.
func choose(users []*directory.User) int {
	isRegistered := func(user *directory.User) bool { return user.Registered }
	first := slices.IndexFunc(users, isRegistered)
	if first < 0 || slices.ContainsFunc(users[first+1:], isRegistered) {
		return 0
	}
	return first
}

func (h Handler) signIn(ctx context.Context, user *directory.User) (api.Token, error) {
	h.Caller.ID = user.ID
	expiresAt := h.Store.Now().Add(signInLife)
	return h.issue(ctx, events.TokenIssued{User: user.ID, ExpiresAt: expiresAt, Generation: user.Generation})
}
