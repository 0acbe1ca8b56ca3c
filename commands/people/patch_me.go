package people

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/directory"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// PatchMe changes the caller's language, and whether they get mail.
func (h Handler) PatchMe(ctx context.Context, patch api.PatchMe) (api.User, error) {
	if err := h.Caller.Require(api.RoleUser, "change themselves"); err != nil {
		return api.User{}, err
	}
	done, err := h.Store.Users.Record(ctx, h.Caller, h.Caller.ID, func(user *directory.User) ([]events.Fact, error) {
		return user.PatchSelf(patch)
	})
	if err != nil {
		return api.User{}, err
	}
	return done.State.Present(done.State.ETag()), nil
}
