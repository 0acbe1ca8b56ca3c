package people

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/directory"
	"github.com/flowledger/flowledger/api"
)

// PatchUser changes the fields that are given.
func (h Handler) PatchUser(ctx context.Context, id string, patch api.PatchUser) (api.User, error) {
	if err := h.Caller.Require(api.RoleAdmin, "change users"); err != nil {
		return api.User{}, err
	}
	return h.change(ctx, id, func(user *directory.User) (api.PutUser, error) {
		if !user.Registered {
			return api.PutUser{}, directory.UserNotFound(id)
		}
		return user.Patched(patch), nil
	})
}
