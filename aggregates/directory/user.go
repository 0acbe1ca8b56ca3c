// Package directory holds the rules of users, their tokens, groups and departments.
package directory

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/flowledger/flowledger/aggregates"
	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// MaxGroups is how many groups one person may be in.
const MaxGroups = 500

// ShortestPassword is how many characters the console asks for.
const ShortestPassword = 8

// What the console refuses, and the API allows.
var (
	ErrShortPassword = api.InvalidRequest.Errorf("the password is too short; use at least %d characters", ShortestPassword)
	ErrLastAdmin     = api.InvalidRequest.Errorf("no other admin can sign in; make someone else an admin first")
)

// User is a person or a program.
type User struct {
	Person
	Registered   bool
	PasswordHash string
	// Generation counts the times that all sign-ins have been ended, as a new password does too.
	Generation int
	// KeptSignIn is the id of the sign-in with which the user last changed their own password.
	KeptSignIn string
	// changes counts the events.
	changes int
	// moves holds, by revision, the departments that they have gone to. It is replaced, never changed.
	moves map[int]string
}

// NewUser is a user before their first event.
func NewUser(id string) *User { return &User{Person: Person{ID: id}} }

// Clone is a copy to which facts can be applied.
func (u *User) Clone() *User { clone := *u; return &clone }

// Weight is roughly the memory that the state takes, in bytes.
func (u *User) Weight() int {
	return 640 + 32*len(u.Groups) + 2*values.Size(map[string]any(u.Attributes))
}

// Apply folds one fact into the state. It fails only for a fact that is not a user's.
func (u *User) Apply(fact events.Fact, _ time.Time, _ string) error {
	switch f := fact.(type) {
	case *events.UserSaved:
		u.Describe(f)
		u.Registered = true
	case *events.ProfileSaved:
		if f.Department != u.Department {
			u.noteMove(f.Department)
		}
		u.Describe(f)
	case *events.UserErased:
		*u = User{Person: u.Person, Registered: true, Generation: f.Generation, changes: u.changes}
		u.Describe(f)
	case *events.Erased: // The erasure that follows says what is left.
	case *events.PasswordSet:
		u.PasswordHash, u.Generation, u.KeptSignIn = f.Hash, u.Generation+1, ""
	case *events.SignInsEnded:
		u.Generation, u.KeptSignIn = u.Generation+1, ""
	case *events.SignInKept:
		u.KeptSignIn = f.Token
	default:
		if !u.Describe(fact) {
			return &aggregates.UnknownFactError{Kind: events.KindUser, ID: u.ID, Fact: fact}
		}
	}
	u.changes++
	return nil
}

// ETag is that of a user with so many events. With none, it stands for one who does not exist.
func ETag(changes int) string { return strconv.Itoa(changes) }

// ETag changes whenever the user does.
func (u *User) ETag() string { return ETag(u.changes) }

// CheckETag refuses a change that was made to the user as they no longer are. An empty ETag expects nothing.
func (u *User) CheckETag(expected string) error {
	// Unlike other things, one who is not registered may have events, and then an ETag other than "0".
	if expected == "" || expected == u.ETag() || expected == "*" && u.Registered {
		return nil
	}
	return api.Stale.Errorf("user %q is not as the ETag %.40q expects; read them again, then repeat the change",
		u.ID, expected)
}

// IsAdmin reports whether the user is an enabled admin.
func (u *User) IsAdmin() bool { return !u.Disabled && slices.Contains(u.Rights(), api.RoleAdmin) }

// CanSignIn reports whether the user has a password, or has come by single sign-on.
func (u *User) CanSignIn() bool { return u.PasswordHash != "" || u.Identity.Subject != "" }

// UserNotFound is the refusal for a user who is not registered.
func UserNotFound(id string) error { return api.NotFound.Errorf("there is no user %q", id) }

// CheckPerson refuses an id that no person may have.
func CheckPerson(what, id string) error {
	if id == instance.RootActor || id == instance.SystemActor {
		return api.Forbidden.Errorf("the name %q is reserved; %s must be another", id, what)
	}
	return values.CheckID(what, id)
}

// CheckGroups refuses groups that one person cannot be in.
func CheckGroups(groups []string) error {
	if len(groups) > MaxGroups {
		return api.TooLarge.Errorf("a person may be in %d groups, not %d", MaxGroups, len(groups))
	}
	for _, group := range groups {
		if err := values.CheckID("a group's id", group); err != nil {
			return err
		}
	}
	return nil
}

var roles = []api.Role{api.RoleAdmin, api.RoleAuditor, api.RoleDesigner, api.RoleApp, api.RoleWorker, api.RoleUser}

// Save creates or replaces the user, and their password if a hash is given. Saving the same changes nothing.
func (u *User) Save(put api.PutUser, passwordHash string) (facts []events.Fact, err error) {
	if err := CheckPerson("a user's id", u.ID); err != nil {
		return nil, err
	}
	if err := u.CheckETag(put.IfMatch); err != nil {
		return nil, err
	}
	if err := CheckGroups(put.Groups); err != nil {
		return nil, err
	}
	if put.Manager != "" {
		if err := CheckPerson("the manager", put.Manager); err != nil {
			return nil, err
		}
	}
	for _, role := range put.Roles {
		if !slices.Contains(roles, role) {
			return nil, api.InvalidRequest.Errorf("there is no role %.40q; the roles are %v", role, roles)
		}
	}
	profile, err := u.profileAfter(put)
	if err != nil {
		return nil, err
	}
	saved := events.UserSaved{
		Name: strings.ToValidUTF8(put.Name, "\uFFFD"), Roles: convert[events.Role](values.Union(nil, put.Roles)),
		Groups: values.Union(nil, put.Groups), Manager: put.Manager, Disabled: put.Disabled,
	}
	// Ending them now, and not at the disabling, also covers those whom the first release disabled.
	if u.Disabled && !saved.Disabled && u.CanSignIn() {
		facts = append(facts, &events.SignInsEnded{})
	}
	if !u.Registered || !reflect.DeepEqual(saved, u.UserSaved) {
		facts = append(facts, &saved)
	}
	if !sameProfile(profile, u.ProfileSaved) {
		facts = append(facts, &profile)
	}
	if !given(put.SingleSignOn, true) && u.Identity.Subject != "" {
		facts = append(facts, &events.IdentityLinked{}, &events.SignInsEnded{})
	}
	if passwordHash != "" && passwordHash != u.PasswordHash {
		facts = append(facts, &events.PasswordSet{Hash: passwordHash})
	}
	return facts, nil
}

// Rights are the user's roles.
func (u *User) Rights() []api.Role { return convert[api.Role](u.Roles) }

func convert[To, From ~string](list []From) (converted []To) {
	for _, member := range list {
		converted = append(converted, To(member))
	}
	return converted
}
