// Package people is the read model of users, groups, departments and API tokens. It holds no hash.
package people

import (
	"cmp"
	"iter"
	"slices"

	"github.com/flowledger/flowledger/aggregates/directory"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/projections"
)

// Projection is the read model's rule.
var Projection = projections.Projection{Name: "people", Version: 3, Project: project}

func project(tx *projections.Transaction, _ events.Position, batch iter.Seq[*events.Event]) error {
	// A staff list changes thousands of users at once, and each would otherwise cost a round trip.
	var users []string
	for e := range batch {
		if tenant, kind, id := e.Stream.Parts(); kind == events.KindUser {
			users = append(users, userKey(tenant, id))
		}
	}
	if err := tx.Fetch(users); err != nil {
		return err
	}
	for e := range batch {
		if err := projectEvent(tx, e); err != nil {
			return err
		}
	}
	return nil
}

func projectEvent(tx *projections.Transaction, e *events.Event) error {
	switch tenant, kind, id := e.Stream.Parts(); kind {
	case events.KindUser:
		return projectUser(tx, tenant, id, e)
	case events.KindDepartment:
		return editDepartment(tx, tenant, id, func(row *departmentRow) {
			switch f := e.Fact.(type) {
			case *events.DepartmentSaved:
				row.DepartmentSaved, row.Exists = *f, true
			case *events.DepartmentDeleted:
				row.DepartmentSaved, row.Exists = events.DepartmentSaved{}, false
			}
		})
	case events.KindGroup:
		return editGroup(tx, tenant, id, func(row *groupRow) {
			switch f := e.Fact.(type) {
			case *events.GroupSaved:
				row.GroupSaved, row.Saved = *f, true
			case *events.GroupDeleted:
				row.GroupSaved, row.Saved = events.GroupSaved{}, false
			}
		})
	case events.KindToken:
		return projectToken(tx, tenant, id, e)
	}
	return nil
}

func projectUser(tx *projections.Transaction, tenant, id string, e *events.Event) error {
	row, err := projections.Edit[userRow](tx, userKey(tenant, id))
	if err != nil {
		return err
	}
	if row == nil {
		switch e.Fact.(type) {
		case *events.UserSaved, *events.UserErased:
		default:
			return nil
		}
		row = &userRow{Tenant: tenant, Person: directory.Person{ID: id}}
		tx.Put(userKey(tenant, id), row)
	}
	before := row.Person
	row.Changes = e.Revision + 1
	row.Describe(e.Fact)
	if err := count(tx, tenant, &before, &row.Person, -1); err != nil {
		return err
	}
	return count(tx, tenant, &row.Person, &before, +1)
}

// count changes the number of members of the groups and the department that one state of a user has and another lacks.
func count(tx *projections.Transaction, tenant string, has, lacks *directory.Person, change int) error {
	for _, group := range has.Groups {
		if slices.Contains(lacks.Groups, group) {
			continue
		}
		if err := editGroup(tx, tenant, group, func(row *groupRow) { row.Members += change }); err != nil {
			return err
		}
	}
	if has.Department == "" || has.Department == lacks.Department {
		return nil
	}
	return editDepartment(tx, tenant, has.Department, func(row *departmentRow) { row.Members += change })
}

func editGroup(tx *projections.Transaction, tenant, id string, edit func(*groupRow)) error {
	row, err := projections.Edit[groupRow](tx, groupKey(tenant, id))
	if err != nil {
		return err
	}
	row = cmp.Or(row, &groupRow{Tenant: tenant, Group: directory.Group{ID: id}})
	edit(row)
	if row.Saved || row.Members > 0 {
		tx.Put(groupKey(tenant, id), row)
	} else {
		tx.Put(groupKey(tenant, id), nil)
	}
	return nil
}

func editDepartment(tx *projections.Transaction, tenant, id string, edit func(*departmentRow)) error {
	row, err := projections.Edit[departmentRow](tx, departmentKey(tenant, id))
	if err != nil {
		return err
	}
	row = cmp.Or(row, &departmentRow{Tenant: tenant, Department: directory.Department{ID: id}})
	edit(row)
	if row.Exists || row.Members > 0 {
		tx.Put(departmentKey(tenant, id), row)
	} else {
		tx.Put(departmentKey(tenant, id), nil)
	}
	return nil
}

func projectToken(tx *projections.Transaction, tenant, id string, e *events.Event) error {
	switch f := e.Fact.(type) {
	case *events.TokenIssued:
		if isSignIn := !f.ExpiresAt.IsZero(); !isSignIn {
			tx.Put(tokenKey(tenant, id), &tokenRow{Tenant: tenant, ID: id, User: f.User, Name: f.Name, CreatedAt: e.At})
		}
	case *events.TokenExpirySet:
		row, err := projections.Edit[tokenRow](tx, tokenKey(tenant, id))
		if err != nil || row == nil {
			return err
		}
		row.ExpiresAt = &f.ExpiresAt
	case *events.TokenRevoked:
		return projections.Delete[tokenRow](tx, tokenKey(tenant, id))
	}
	return nil
}
