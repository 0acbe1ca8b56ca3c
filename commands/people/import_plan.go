package people

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/flowledger/flowledger/aggregates/directory"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/core/input"
	"github.com/flowledger/flowledger/internal/core/repository"
)

// importPlan is a staff list whose rows have been checked against the directory.
type importPlan struct {
	list *directory.StaffList
	// importer is the admin who imports it.
	importer string
	// known are the registered users whom it names, and firstRow the number of the row that each id is first in.
	known       map[string]*directory.Person
	firstRow    map[string]int
	departments *departmentFinder

	changes []rowChange
	report  api.StaffReport
}

// rowChange is a row that creates or changes a user.
type rowChange struct {
	row        values.Row
	department string
	// before is nil for a user who is new.
	before, after *directory.Person
}

// planImport reads from the read model, so that rows which change nothing cost the log nothing.
func (h Handler) planImport(ctx context.Context, list *directory.StaffList) (*importPlan, error) {
	views, err := h.Views.Current(ctx, h.Caller)
	if err != nil {
		return nil, err
	}
	plan := &importPlan{
		list: list, importer: h.Caller.ID, known: map[string]*directory.Person{}, firstRow: map[string]int{},
		departments: newDepartmentFinder(views.People()), report: api.StaffReport{Ignored: list.Ignored},
	}
	named := map[string]bool{}
	for _, row := range list.Rows {
		id := list.ID(row)
		plan.firstRow[id] = cmp.Or(plan.firstRow[id], row.Number)
		named[id], named[list.Cell(row, directory.ColumnManager)] = true, true
	}
	persons, err := views.People().Persons(ctx, slices.Sorted(maps.Keys(named)))
	if err != nil {
		return nil, err
	}
	for _, person := range persons {
		if person != nil {
			plan.known[person.ID] = person
		}
	}
	var faults values.RowFaults
	for _, row := range list.Rows {
		switch err := plan.add(ctx, row); {
		case repository.IsRefusal(err):
			faults.Add(row.Number, "%v", err)
		case err != nil:
			return nil, err
		}
	}
	return plan, faults.Err()
}

// add checks a row, and counts it.
func (p *importPlan) add(ctx context.Context, row values.Row) (err error) {
	id := p.list.ID(row)
	if err := directory.CheckPerson("the id", id); err != nil {
		return err
	}
	if first := p.firstRow[id]; first != row.Number {
		return api.InvalidRequest.Errorf("the id %q is in row %d too; keep one of them", id, first)
	}
	user, change := directory.NewUser(id), rowChange{row: row, before: p.known[id]}
	if change.before != nil {
		user.Person, user.Registered = *change.before, true
	}
	change.department, err = p.departments.find(ctx, p.list.Cell(row, directory.ColumnDepartment), user.Department)
	if err != nil {
		return err
	}
	patch, err := p.list.Patch(row, &user.Person, change.department)
	if err != nil {
		return err
	}
	put := user.Patched(patch)
	if err := input.CheckName("the name", put.Name); err != nil {
		return err
	}
	facts, err := user.Save(put, "")
	switch {
	case err != nil:
		return err
	case put.Manager != user.Manager && put.Manager != "" && p.known[put.Manager] == nil && p.firstRow[put.Manager] == 0:
		return api.InvalidRequest.Errorf("the manager %q is neither in this file nor a user; give their id", put.Manager)
	case put.Disabled && id == p.importer:
		return api.InvalidRequest.Errorf("this row would disable %s, who is importing it; let another admin do that", id)
	case len(facts) == 0:
		p.report.Unchanged++
		return nil
	case user.Registered:
		p.report.Updated++
	default:
		p.report.Created++
	}
	for _, fact := range facts {
		user.Describe(fact)
	}
	change.after = &user.Person
	p.changes = append(p.changes, change)
	return nil
}

func (p *importPlan) preview() *api.StaffPreview {
	const mostOfEach = 500
	preview := &api.StaffPreview{Rows: []api.StaffRow{}, Departments: []string{}}
	preview.Departments = slices.AppendSeq(preview.Departments, maps.Values(p.departments.fresh))
	slices.Sort(preview.Departments)
	shown := map[bool]int{}
	for _, change := range p.changes {
		created := change.before == nil
		if !created && change.after.Disabled && !change.before.Disabled {
			preview.Disabled++
		}
		if shown[created] == mostOfEach {
			continue
		}
		shown[created]++
		preview.Rows = append(preview.Rows, api.StaffRow{
			Row: change.row.Number, ID: change.after.ID, Name: cmp.Or(change.after.Name, change.after.ID), Created: created,
			Changes: directory.Differences(cmp.Or(change.before, &directory.Person{}), change.after),
		})
	}
	return preview
}
