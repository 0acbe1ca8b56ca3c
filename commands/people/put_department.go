package people

import (
	"context"
	"slices"

	"github.com/flowledger/flowledger/aggregates/directory"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/input"
)

// PutDepartment creates or replaces a department.
func (h Handler) PutDepartment(ctx context.Context, id string, put api.PutDepartment) (api.Department, error) {
	return h.PutDepartmentReviewed(ctx, id, put, "")
}

// PutDepartmentReviewed is PutDepartment, refused as Stale unless the department still has the ETag, if one is given.
func (h Handler) PutDepartmentReviewed(
	ctx context.Context, id string, put api.PutDepartment, etag string,
) (api.Department, error) {
	if err := h.Caller.Require(api.RoleAdmin, "change departments"); err != nil {
		return api.Department{}, err
	}
	if err := input.CheckName("the name", put.Name); err != nil {
		return api.Department{}, err
	}
	// Two moves that are each sound can make a circle together.
	held, unlock, err := h.lock(ctx)
	if err != nil {
		return api.Department{}, err
	}
	defer unlock()
	above, err := h.lineFrom(held, put.Parent)
	if err != nil {
		return api.Department{}, err
	}
	_, err = h.Store.Departments.Record(held, h.Caller, id, func(d *directory.Department) ([]events.Fact, error) {
		if err := d.CheckETag(etag); err != nil {
			return nil, err
		}
		return d.Save(put, above)
	})
	if err != nil {
		return api.Department{}, err
	}
	return h.Views.For(h.Caller).People().Department(ctx, id)
}

// lineFrom gives the ids from a department up to the top, and none if it does not exist.
func (h Handler) lineFrom(ctx context.Context, id string) (line []string, err error) {
	for id != "" && !slices.Contains(line, id) {
		department, err := h.Store.Departments.State(ctx, h.Caller, id)
		if err != nil || !department.Exists {
			return line, err
		}
		line, id = append(line, id), department.Parent
	}
	return line, nil
}

// ensureDepartment makes a department unless it exists. The caller holds the lock.
func (h Handler) ensureDepartment(ctx context.Context, id, name string) error {
	_, err := h.Store.Departments.Record(ctx, h.Caller, id, func(d *directory.Department) ([]events.Fact, error) {
		return d.Ensure(name)
	})
	return err
}
