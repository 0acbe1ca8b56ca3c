package people

import (
	"cmp"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/flowledger/flowledger/aggregates/directory"
	"github.com/flowledger/flowledger/projections"
	"github.com/flowledger/flowledger/projections/sorted"
)

const (
	allUsers          sorted.List = 'u' // tenant: id, then what a search looks at
	inGroup           sorted.List = 'G' // tenant, group: the same
	inDepartment      sorted.List = 'D' // tenant, department: the same
	underManager      sorted.List = 'm' // tenant, manager: the same
	groupMembers      sorted.List = 'g' // tenant, group: id, if enabled
	departmentMembers sorted.List = 'd' // tenant, department: id, if enabled
	byUserName        sorted.List = 'n' // tenant, SCIM user name in lower case: id
	byExternalID      sorted.List = 'x' // tenant, SCIM external id: id
	byEmail           sorted.List = 'e' // tenant, mail address in lower case: id
	byIdentity        sorted.List = 'i' // tenant, issuer, subject: id
	provisionable     sorted.List = 's' // tenant: id, unless deleted through SCIM
	allGroups         sorted.List = 'r' // tenant: id
	allDepartments    sorted.List = 'p' // tenant: id
	children          sorted.List = 'c' // tenant, parent: id
	headedBy          sorted.List = 'h' // tenant, head: id
	byDepartmentName  sorted.List = 'N' // tenant, folded name or id: id
	allTokens         sorted.List = 't' // tenant: id
)

func userKey(tenant, id string) string       { return projections.Key("u", tenant, id) }
func groupKey(tenant, id string) string      { return projections.Key("g", tenant, id) }
func departmentKey(tenant, id string) string { return projections.Key("d", tenant, id) }
func tokenKey(tenant, id string) string      { return projections.Key("t", tenant, id) }

type userRow struct {
	Tenant string
	directory.Person
	// Changes counts the user's events.
	Changes int
}

// Fold makes names alike that differ only in letter case, width, spacing, or how their accents are encoded.
func Fold(name string) string {
	return strings.Join(strings.Fields(strings.ToLower(norm.NFKC.String(name))), " ")
}

// afterID ends the id in a suffix. No id holds it, and it sorts first.
const afterID = "\x00"

func (u *userRow) Entries(add func(string)) {
	// With the name in the entry, a search reads only the documents that it finds.
	searched := u.ID + afterID + Fold(u.ID) + afterID + Fold(u.Name)
	add(allUsers.Entry(searched, u.Tenant))
	for _, group := range u.Groups {
		add(inGroup.Entry(searched, u.Tenant, group))
		if !u.Disabled {
			add(groupMembers.Entry(u.ID, u.Tenant, group))
		}
	}
	if u.Department != "" {
		add(inDepartment.Entry(searched, u.Tenant, u.Department))
		if !u.Disabled {
			add(departmentMembers.Entry(u.ID, u.Tenant, u.Department))
		}
	}
	if u.Manager != "" {
		add(underManager.Entry(searched, u.Tenant, u.Manager))
	}
	add(byUserName.Entry(u.ID, u.Tenant, strings.ToLower(u.UserName())))
	if u.Provisioned.ExternalID != "" {
		add(byExternalID.Entry(u.ID, u.Tenant, u.Provisioned.ExternalID))
	}
	if u.Email != "" {
		add(byEmail.Entry(u.ID, u.Tenant, strings.ToLower(u.Email)))
	}
	if u.Identity.Subject != "" {
		add(byIdentity.Entry(u.ID, u.Tenant, u.Identity.Issuer, u.Identity.Subject))
	}
	if !u.IsDeprovisioned() {
		add(provisionable.Entry(u.ID, u.Tenant))
	}
}

type groupRow struct {
	Tenant string
	directory.Group
	Members int
}

func (g *groupRow) Entries(add func(string)) { add(allGroups.Entry(g.ID, g.Tenant)) }

type departmentRow struct {
	Tenant string
	directory.Department
	Members int
}

func (d *departmentRow) Entries(add func(string)) {
	if !d.Exists {
		return
	}
	add(allDepartments.Entry(d.ID, d.Tenant))
	add(children.Entry(d.ID, d.Tenant, d.Parent))
	add(byDepartmentName.Entry(d.ID, d.Tenant, Fold(d.ID)))
	add(byDepartmentName.Entry(d.ID, d.Tenant, Fold(cmp.Or(d.Name, d.ID))))
	if d.Head != "" {
		add(headedBy.Entry(d.ID, d.Tenant, d.Head))
	}
}

type tokenRow struct {
	Tenant, ID, User, Name string
	CreatedAt              time.Time
	ExpiresAt              *time.Time `json:",omitempty"`
}

func (t *tokenRow) Entries(add func(string)) { add(allTokens.Entry(t.ID, t.Tenant)) }
