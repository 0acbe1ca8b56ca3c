package people

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/directory"
	"github.com/flowledger/flowledger/api"
)

// PatchMe changes the caller's language.
func (h Handler) PatchMe(ctx context.Context, patch api.PatchMe) (api.User, error) {
	if err := h.Caller.Require(api.RoleUser, "change themselves"); err != nil {
		return api.User{}, err
	}
	return h.save(ctx, h.Caller.ID, func(user *directory.User) (api.PutUser, error) {
		if !user.Registered {
			return api.PutUser{}, directory.UserNotFound(user.ID)
		}
		return user.Patched(api.PatchUser{Locale: patch.Locale}), nil
	})
}
