package organisation

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/calendar"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/input"
)

// PutCalendar creates or replaces a calendar.
func (h Handler) PutCalendar(ctx context.Context, id string, put api.PutCalendar) (api.Calendar, error) {
	if err := h.Caller.Require(api.RoleDesigner, "change calendars"); err != nil {
		return api.Calendar{}, err
	}
	if err := input.CheckName("the name", put.Name); err != nil {
		return api.Calendar{}, err
	}
	saved, err := h.Store.Calendars.Record(ctx, h.Caller, id, func(state *calendar.State) ([]events.Fact, error) {
		return state.Save(put)
	})
	if err != nil {
		return api.Calendar{}, err
	}
	return saved.State.Present(), nil
}

// DeleteCalendar removes a calendar.
func (h Handler) DeleteCalendar(ctx context.Context, id string) error {
	if err := h.Caller.Require(api.RoleDesigner, "change calendars"); err != nil {
		return err
	}
	_, err := h.Store.Calendars.Record(ctx, h.Caller, id, (*calendar.State).Delete)
	return err
}
