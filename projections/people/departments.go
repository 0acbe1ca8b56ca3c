package people

import (
	"context"
	"slices"

	"github.com/flowledger/flowledger/aggregates/directory"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/projections"
)

// Department reads one department. One that does not exist is NotFound.
func (v View) Department(ctx context.Context, id string) (api.Department, error) {
	return projections.Read(ctx, v.Source, func(r projections.Reader) (api.Department, error) {
		rows, err := projections.Get[departmentRow](r, departmentKey(v.Tenant, id))
		if err != nil {
			return api.Department{}, err
		}
		if rows[0] == nil || !rows[0].Exists {
			return api.Department{}, directory.DepartmentNotFound(id)
		}
		return rows[0].Present(rows[0].Members), nil
	})
}

// Departments lists the departments.
func (v View) Departments(ctx context.Context, part api.Paging) (api.Page[api.Department], error) {
	keyOf := func(id string) string { return departmentKey(v.Tenant, id) }
	show := projections.Documents(keyOf, func(row *departmentRow) (*api.Department, error) {
		return new(row.Present(row.Members)), nil
	})
	return projections.List(ctx, v.Source, projections.Under(allDepartments.Prefix(v.Tenant)), part, show)
}

// Children gives the ids of the departments directly below one.
func (v View) Children(ctx context.Context, department string) ([]string, error) {
	return v.ids(ctx, children.Prefix(v.Tenant, department))
}

// HeadedBy gives the ids of the departments that someone heads.
func (v View) HeadedBy(ctx context.Context, user string) ([]string, error) {
	return v.ids(ctx, headedBy.Prefix(v.Tenant, user))
}

// DepartmentsNamed gives the ids of the departments with a name or an id, in any letter case.
func (v View) DepartmentsNamed(ctx context.Context, name string) ([]string, error) {
	return v.ids(ctx, byDepartmentName.Prefix(v.Tenant, Fold(name)))
}

// DepartmentMembers gives the ids of the enabled users of a department and of all below it: sorted, and at most limit
// of them.
func (v View) DepartmentMembers(ctx context.Context, department string, limit int) ([]string, error) {
	return projections.Read(ctx, v.Source, func(r projections.Reader) ([]string, error) {
		var members projections.Span
		// The tree is read a level at a time. A move between two reads could show a department twice.
		seen := map[string]bool{}
		for level := []string{department}; len(level) > 0; {
			var below projections.Span
			for _, id := range level {
				seen[id] = true
				members.Prefixes = append(members.Prefixes, departmentMembers.Prefix(v.Tenant, id))
				below.Prefixes = append(below.Prefixes, children.Prefix(v.Tenant, id))
			}
			found, err := allOf(r, below)
			if err != nil {
				return nil, err
			}
			level = slices.DeleteFunc(found, func(id string) bool { return seen[id] })
		}
		return r.Suffixes(members, limit)
	})
}
