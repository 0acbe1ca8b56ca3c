package people

import (
	"context"
	"errors"
	"unicode/utf8"

	"github.com/flowledger/flowledger/aggregates/directory"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/commands/people/passwords"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/input"
)

// signedIn takes the place of a network address, when the wrong passwords of someone with a token are counted.
const signedIn = "signed in"

// ChangePassword replaces the caller's password, and ends their other sign-ins.
func (h Handler) ChangePassword(ctx context.Context, change api.PasswordChange) error {
	if err := h.Caller.Require(api.RoleUser, "change their password"); err != nil {
		return err
	}
	for _, password := range []string{change.Current, change.New} {
		if err := input.CheckName("the password", password); err != nil {
			return err
		}
	}
	own := []passwords.Account{{Tenant: h.Caller.Tenant, User: h.Caller.ID}}
	_, user, err := h.authenticate(ctx, own, change.Current, signedIn)
	if errors.Is(err, api.Unauthenticated) {
		return directory.ErrWrongPassword
	}
	if err != nil {
		return err
	}
	if utf8.RuneCountInString(change.New) < directory.ShortestPassword {
		return directory.ErrShortPassword
	}
	hash, err := h.hashAfter(ctx, "", change.New)
	if err != nil {
		return err
	}
	_, err = h.Store.Users.Record(ctx, h.Caller, user.ID, func(now *directory.User) ([]events.Fact, error) {
		if now.Generation != user.Generation {
			return nil, directory.ErrWrongPassword
		}
		return now.ChangePassword(hash, h.Caller.Token.ID), nil
	})
	return err
}
