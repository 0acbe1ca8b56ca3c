package console

import (
	"cmp"
	"hash/crc32"
	"slices"
	"strings"
	"unicode"

	"github.com/flowledger/flowledger/api"
)

// name is a person's, or their id if they have none.
func (v *visit) name(id string) string {
	if id == "system" {
		return v.t("The system")
	}
	return cmp.Or(v.colleague(id).Name, id)
}

// colleague is empty for someone who is not registered, as people need not be.
func (v *visit) colleague(id string) api.Colleague {
	colleague, known := v.colleagues[id]
	if !known {
		colleague, _ = v.session.Colleague(v.ctx, id)
		v.colleagues[id] = colleague
	}
	return colleague
}

// nameAll names the candidates of an item.
func (v *visit) nameAll(people api.People) string {
	const most = 8
	var names []string
	for _, id := range people.UserIDs[:min(len(people.UserIDs), most)] {
		names = append(names, v.name(id))
	}
	if more := len(people.UserIDs) - most; more > 0 {
		names = append(names, v.t("people|%d more", more))
	}
	for _, group := range people.GroupIDs {
		names = append(names, v.t("group %s", group))
	}
	for _, id := range people.DepartmentIDs {
		names = append(names, v.t("department %s", v.departmentName(id)))
	}
	return cmp.Or(strings.Join(names, v.t(", ")), v.t("the admins"))
}

// holders names those whom an item waits for.
func (v *visit) holders(item api.WorkItem) string {
	if item.Assignee != "" {
		return v.name(item.Assignee)
	}
	if item.Abridged {
		return v.t("%s (abridged)", v.nameAll(item.Candidates))
	}
	return v.nameAll(item.Candidates)
}

// holds reports whether an item names the visitor. Whether they may act on it is for its Actions to say.
func (v *visit) holds(item api.WorkItem) bool {
	users, groups := item.Candidates.UserIDs, item.Candidates.GroupIDs
	switch {
	case item.Status == api.ItemOpen && item.OnBehalfOf != "":
		return true
	case item.Assignee != "":
		return item.Assignee == v.me.ID
	case v.worksIn(item.Candidates.DepartmentIDs):
		return true
	case len(users)+len(groups)+len(item.Candidates.DepartmentIDs) == 0:
		return v.is(api.RoleAdmin)
	}
	return slices.Contains(users, v.me.ID) ||
		slices.ContainsFunc(groups, func(group string) bool { return slices.Contains(v.me.Groups, group) })
}

// worksIn reports whether the visitor is in one of some departments, or below one.
func (v *visit) worksIn(departments []string) bool {
	if len(departments) == 0 {
		return false
	}
	for id, seen := v.me.Department, map[string]bool{"": true}; !seen[id]; {
		if slices.Contains(departments, id) {
			return true
		}
		department, _ := v.session.Department(v.ctx, id) // One that cannot be read has nothing above it.
		seen[id], id = true, department.Parent
	}
	return false
}

// namedBy gives the people to whom an item is assigned, or whom it names.
func namedBy(item api.WorkItem) []string {
	if item.Assignee != "" {
		return []string{item.Assignee}
	}
	return item.Candidates.UserIDs
}

type avatar struct {
	Initials string
	Hue      uint32
}

func avatarOf(id, name string) avatar {
	var initials []rune
	for word := range strings.FieldsSeq(name) {
		initials = append(initials, unicode.ToUpper([]rune(word)[0]))
		if len(initials) == 2 || unicode.Is(unicode.Han, initials[0]) {
			break
		}
	}
	return avatar{string(initials), crc32.ChecksumIEEE([]byte(id)) % 6}
}
