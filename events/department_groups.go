package events

import (
	"slices"
	"strings"

	"github.com/flowledger/flowledger/model"
)

// No id holds a slash, so no real group has a name that begins like this.
const departmentPrefix = "department/"

// DepartmentGroup is the group that stands for the members of a department and of those below it.
func DepartmentGroup(department string) string { return departmentPrefix + department }

// DepartmentOf is the reverse of DepartmentGroup.
func DepartmentOf(group string) (department string, isOne bool) {
	return strings.CutPrefix(group, departmentPrefix)
}

// GroupsOf gives the groups that a rule lists, with those that stand for its departments.
func GroupsOf(rule model.Rule) []string {
	groups := slices.Clip(rule.GroupIDs)
	for _, department := range rule.DepartmentIDs {
		groups = append(groups, DepartmentGroup(department))
	}
	return groups
}

// Split gives the people as they are shown: with the departments apart from the real groups.
func (p People) Split() (users, groups, departments []string) {
	groups = make([]string, 0, len(p.GroupIDs))
	for _, group := range p.GroupIDs {
		if department, isOne := DepartmentOf(group); isOne {
			departments = append(departments, department)
		} else {
			groups = append(groups, group)
		}
	}
	return append([]string{}, p.UserIDs...), groups, departments
}
