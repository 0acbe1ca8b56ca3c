package people

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/directory"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// DeleteDepartment removes a department that has neither members nor children.
func (h Handler) DeleteDepartment(ctx context.Context, id string) error {
	if err := h.Caller.Require(api.RoleAdmin, "delete departments"); err != nil {
		return err
	}
	held, unlock, err := h.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	views, err := h.Views.Current(held, h.Caller)
	if err != nil {
		return err
	}
	listed, err := views.People().Department(held, id)
	if err != nil {
		return err
	}
	children, err := views.People().Children(held, id)
	if err != nil {
		return err
	}
	_, err = h.Store.Departments.Record(held, h.Caller, id, func(d *directory.Department) ([]events.Fact, error) {
		return d.Delete(listed.Members, children)
	})
	return err
}
