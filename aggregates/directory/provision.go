package directory

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// Key is something by which users are looked up.
type Key string

// The keys. User names and mail addresses match in any letter case.
const (
	// Everyone needs no value.
	Everyone     Key = ""
	ByUserName   Key = "userName"
	ByExternalID Key = "externalId"
	ByEmail      Key = "email"
	ByGroup      Key = "group"
)

// UserName is what a SCIM client calls the user. Unlike their id, it can change.
func (p *Person) UserName() string { return cmp.Or(p.Provisioned.UserName, p.ID) }

// IsDeprovisioned reports whether a SCIM client has deleted the user, and no admin has enabled them since.
func (p *Person) IsDeprovisioned() bool { return p.Provisioned.Deleted && p.Disabled }

// Provision makes the user as a SCIM client describes them. Roles, groups and the password are not the client's to
// give.
func (u *User) Provision(as Person) ([]events.Fact, error) {
	put := u.Patched(api.PatchUser{
		Name: &as.Name, Manager: &as.Manager, Disabled: &as.Disabled, Email: &as.Email, Locale: &as.Locale,
		Department: &as.Department, Attributes: as.Attributes,
	})
	// A name that is given out again may be another person's, who must not inherit the rights of the first.
	reused := u.IsDeprovisioned()
	if reused {
		put.Roles, put.Groups, put.SingleSignOn = nil, nil, new(false)
	}
	facts, err := u.Save(put, "")
	if err != nil {
		return nil, err
	}
	if reused && u.PasswordHash != "" {
		facts = append(facts, &events.PasswordSet{})
	}
	after := u.Person
	for _, fact := range facts {
		after.Describe(fact)
	}
	provisioned := as.Provisioned
	if provisioned.UserName == u.ID {
		provisioned.UserName = ""
	}
	if len(provisioned.Kept) == 0 {
		provisioned.Kept = nil
	}
	if !reflect.DeepEqual(provisioned, after.Provisioned) {
		facts = append(facts, &provisioned)
	}
	return facts, nil
}

// SetMembership puts the user into a group, or takes them out.
func (u *User) SetMembership(group string, member bool) ([]events.Fact, error) {
	if slices.Contains(u.Groups, group) == member {
		return nil, nil
	}
	if !u.Registered {
		return nil, UserNotFound(u.ID)
	}
	groups := slices.DeleteFunc(append([]string{}, u.Groups...), func(id string) bool { return id == group })
	if member {
		groups = append(groups, group)
	}
	return u.Save(u.Patched(api.PatchUser{Groups: groups}), "")
}

// GroupChange is what a SCIM client asks of a group.
type GroupChange struct {
	events.GroupSaved
	// Members says, by user, whether they join or leave. With Exactly, all whom it does not name leave too.
	Members map[string]bool
	Exactly bool
}
