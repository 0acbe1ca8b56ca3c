package people

import (
	"context"
	"errors"
	"slices"
	"unicode/utf8"

	"github.com/flowledger/flowledger/aggregates/directory"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/core/paging"
)

// PutUserGuarded is PutUser for a person at a form. It refuses a short password and the loss of the last admin, and
// revokes the API tokens of a user who is or was disabled.
func (h Handler) PutUserGuarded(ctx context.Context, id string, put api.PutUser) (api.User, error) {
	if err := h.Caller.Require(api.RoleAdmin, "change users"); err != nil {
		return api.User{}, err
	}
	if put.Password != "" && utf8.RuneCountInString(put.Password) < directory.ShortestPassword {
		return api.User{}, directory.ErrShortPassword
	}
	// Two admins who step down at once must not each count on the other.
	held, unlock, err := h.lock(ctx)
	if err != nil {
		return api.User{}, err
	}
	defer unlock()
	user, err := h.Store.Users.State(held, h.Caller, id)
	if err != nil {
		return api.User{}, err
	}
	if err := user.CheckETag(put.IfMatch); err != nil {
		return api.User{}, err
	}
	if user.IsAdmin() && (put.Disabled || !slices.Contains(put.Roles, api.RoleAdmin)) {
		if err := h.checkAnotherAdmin(held, id); err != nil {
			return api.User{}, err
		}
	}
	put.RevokeTokens = put.Disabled || user.Disabled
	return h.save(held, id, func(*directory.User) (api.PutUser, error) { return put, nil })
}

// checkAnotherAdmin looks for one who can get into the console, which a program's account without a password cannot.
func (h Handler) checkAnotherAdmin(ctx context.Context, besides string) error {
	views, err := h.Views.Current(ctx, h.Caller)
	if err != nil {
		return err
	}
	enabled := func(part api.Paging) (api.Page[api.User], error) {
		return views.People().Users(ctx, api.UserQuery{Paging: part}, true)
	}
	errFound := errors.New("found")
	err = paging.Each(enabled, func(listed api.User) error {
		if listed.ID == besides || !slices.Contains(listed.Roles, api.RoleAdmin) {
			return nil
		}
		other, err := h.Store.Users.State(ctx, h.Caller, listed.ID)
		if err == nil && (other.CanSignIn() || other.ID == h.Caller.ID) {
			return errFound
		}
		return err
	})
	switch {
	case errors.Is(err, errFound):
		return nil
	case err != nil:
		return err
	}
	return directory.ErrLastAdmin
}
