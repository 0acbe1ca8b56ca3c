package organisation

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/calendar"
	"github.com/flowledger/flowledger/api"
)

// Calendar reads one calendar.
func (h Handler) Calendar(ctx context.Context, id string) (api.Calendar, error) {
	if err := h.Caller.Require(api.RoleUser, "read calendars"); err != nil {
		return api.Calendar{}, err
	}
	found, err := h.Store.Calendars.State(ctx, h.Caller, id)
	if err != nil {
		return api.Calendar{}, err
	}
	if found.Saved == nil {
		return api.Calendar{}, calendar.NotFound(id)
	}
	return found.Present(), nil
}

// Calendars lists the calendars.
func (h Handler) Calendars(ctx context.Context, part api.Paging) (api.Page[api.Calendar], error) {
	if err := h.Caller.Require(api.RoleUser, "read calendars"); err != nil {
		return api.Page[api.Calendar]{}, err
	}
	return h.Views.For(h.Caller).Organisation().Calendars(ctx, part)
}
