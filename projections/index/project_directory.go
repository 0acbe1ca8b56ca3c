package index

import (
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/events"
)

// directoryChanges is the last that a batch says of each person and department.
type directoryChanges struct {
	saved map[person]*events.UserSaved
	// placed holds departments by person, and parents by department. Empty is none.
	placed, parents map[string]string
}

type person struct {
	tenant scope
	id     string
}

func newDirectoryChanges() *directoryChanges {
	return &directoryChanges{
		saved: map[person]*events.UserSaved{}, placed: map[string]string{}, parents: map[string]string{},
	}
}

func (d *directoryChanges) note(tenant scope, id string, fact events.Fact) {
	department := func(id string) string {
		if id == "" {
			return ""
		}
		return tenant.department(id)
	}
	switch f := fact.(type) {
	case *events.UserSaved:
		d.saved[person{tenant, id}] = f
	case *events.ProfileSaved:
		d.placed[tenant.user(id)] = department(f.Department)
	case *events.UserErased:
		d.saved[person{tenant, id}] = &events.UserSaved{Groups: f.Groups, Disabled: true}
		d.placed[tenant.user(id)] = department(f.Department)
	case *events.DepartmentSaved:
		d.parents[tenant.department(id)] = department(f.Parent)
	}
}

func (d *directoryChanges) write(changes Changes) {
	for p, saved := range d.saved {
		who := p.tenant.user(p.id)
		changes.clear(who, members, leavers)
		for _, group := range values.Union(nil, saved.Groups) {
			changes.put(members, who, p.tenant.group(group))
		}
		if saved.Disabled {
			changes.put(leavers, who, string(p.tenant))
		}
	}
	for who, department := range d.placed {
		changes.put(placements, who, department)
	}
	for who, parent := range d.parents {
		changes.put(departments, who, parent)
	}
}
