package people

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/directory"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// PassOn is the directory's part of a handover. It names a user's successor, who takes over their reports and the
// departments that they head. A successor who reported to them gets their manager. Repeating it is harmless.
func (h Handler) PassOn(ctx context.Context, from, to string) error {
	if err := h.Caller.Require(api.RoleAdmin, "hand work over"); err != nil {
		return err
	}
	leaver, err := h.Store.Users.Record(ctx, h.Caller, from, func(user *directory.User) ([]events.Fact, error) {
		return user.NameSuccessor(to)
	})
	if err != nil {
		return err
	}
	views, err := h.Views.Current(ctx, h.Caller)
	if err != nil {
		return err
	}
	reports, err := views.People().Reports(ctx, from)
	if err != nil {
		return err
	}
	for _, report := range reports {
		manager := to
		if report == to {
			manager = leaver.State.Manager
		}
		if report == to && (manager == to || manager == from) {
			manager = ""
		}
		_, err := h.Store.Users.Record(ctx, h.Caller, report, func(user *directory.User) ([]events.Fact, error) {
			if user.Manager != from {
				return nil, nil
			}
			return user.Save(user.Patched(api.PatchUser{Manager: &manager}), "")
		})
		if err != nil {
			return err
		}
	}
	headed, err := views.People().HeadedBy(ctx, from)
	if err != nil {
		return err
	}
	for _, id := range headed {
		_, err := h.Store.Departments.Record(ctx, h.Caller, id, func(d *directory.Department) ([]events.Fact, error) {
			return d.ReplaceHead(from, to), nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
