package erasure

import (
	"context"
	"time"

	"github.com/flowledger/flowledger/aggregates/directory"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// EraseUser erases a person, and waits until their data is gone.
func (h Handler) EraseUser(ctx context.Context, id string, erase api.EraseUser) (api.Erased, error) {
	if err := h.admit("erase people", erase.Reason); err != nil {
		return api.Erased{}, err
	}
	erased, err := h.PreviewUserErasure(ctx, id, erase.Requests)
	if err != nil {
		return api.Erased{}, err
	}
	rule := func(user *directory.User) ([]events.Fact, error) { return user.Erase(erase.Reason, erase.Requests) }
	if _, err := h.Store.Users.Record(ctx, h.Caller, id, rule); err != nil {
		return api.Erased{}, err
	}
	return h.awaitGone(ctx, erased)
}

// PreviewUserErasure says what EraseUser would do.
func (h Handler) PreviewUserErasure(ctx context.Context, id string, requests bool) (api.Erased, error) {
	preview := api.Erased{Physical: h.Store.Log.CanDestroy()}
	if err := h.Caller.Require(api.RoleAdmin, "erase people"); err != nil {
		return preview, err
	}
	user, err := h.Store.Users.State(ctx, h.Caller, id)
	if err != nil {
		return preview, err
	}
	if err := user.CheckErasable(); err != nil || !requests {
		return preview, err
	}
	started, err := h.startedBy(ctx, id)
	if err != nil {
		return preview, err
	}
	for _, root := range started {
		family, err := h.familyOf(ctx, root, time.Time{})
		if mustStay(err) {
			preview.Kept = append(preview.Kept, root)
		} else if err != nil {
			return preview, err
		}
		preview.Instances += family
	}
	return preview, nil
}

// PreviewErasure says what EraseInstance would do.
func (h Handler) PreviewErasure(ctx context.Context, id string) (api.Erased, error) {
	if err := h.Caller.Require(api.RoleAdmin, "erase instances"); err != nil {
		return api.Erased{}, err
	}
	family, err := h.familyOf(ctx, id, time.Time{})
	return api.Erased{Instances: family, Physical: h.Store.Log.CanDestroy()}, err
}

func (h Handler) startedBy(ctx context.Context, user string) ([]string, error) {
	views, err := h.Views.Current(ctx, h.Caller)
	if err != nil {
		return nil, err
	}
	return views.Index(h.Caller.Caller).StartedBy(ctx, user)
}
