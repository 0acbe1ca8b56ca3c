package demo

import (
	"context"

	"github.com/flowledger/flowledger/api"
)

// departments come after their parents.
var departments = []struct {
	id string
	api.PutDepartment
	members []string
}{
	{"company", api.PutDepartment{Name: "Company", Head: "ada"}, []string{"ada"}},
	{"operations", api.PutDepartment{Name: "Operations", Parent: "company", Head: "mia"}, []string{"mia", "lin", "omar"}},
	{"warehouse", api.PutDepartment{Name: "Warehouse", Parent: "operations"}, []string{"wes"}},
	{"finance", api.PutDepartment{Name: "Finance", Parent: "company", Head: "finn"}, []string{"finn", "rosa"}},
	{"hr", api.PutDepartment{Name: "HR", Parent: "company", Head: "hana"}, []string{"hana"}},
}

func seedDepartments(ctx context.Context, admin api.Service) error {
	for _, d := range departments {
		if _, err := admin.PutDepartment(ctx, d.id, d.PutDepartment); err != nil {
			return err
		}
		for _, member := range d.members {
			if _, err := admin.PatchUser(ctx, member, api.PatchUser{Department: &d.id}); err != nil {
				return err
			}
		}
	}
	return nil
}
