package people

import (
	"context"

	"github.com/flowledger/flowledger/api"
)

// Department reads one department.
func (h Handler) Department(ctx context.Context, id string) (api.Department, error) {
	if err := h.Caller.Require(api.RoleUser, "read departments"); err != nil {
		return api.Department{}, err
	}
	return h.Views.For(h.Caller).People().Department(ctx, id)
}

// Departments lists the departments.
func (h Handler) Departments(ctx context.Context, part api.Paging) (api.Page[api.Department], error) {
	if err := h.Caller.Require(api.RoleUser, "read departments"); err != nil {
		return api.Page[api.Department]{}, err
	}
	return h.Views.For(h.Caller).People().Departments(ctx, part)
}
