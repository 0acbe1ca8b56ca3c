package events

import (
	"time"

	"github.com/flowledger/flowledger/model"
)

var directoryFacts = []factType{
	of[UserSaved](), of[PasswordSet](), of[SignInsEnded]().since(2), of[TokenIssued](), of[TokenRevoked](),
	of[ProfileSaved]().since(2), of[SuccessorNamed]().since(2), of[SignInKept]().since(2),
	of[MailChosen]().since(2),
	of[IdentityLinked]().since(2), of[UserProvisioned]().since(2), of[TokenExpirySet]().since(2),
	of[DepartmentSaved]().since(2), of[DepartmentDeleted]().since(2),
	of[GroupSaved]().since(2), of[GroupDeleted]().since(2),
}

// Role is a set of rights, such as "admin".
type Role string

// UserSaved creates or replaces a user, all but the password and the profile.
type UserSaved struct {
	Name     string   `json:"name,omitempty"`
	Roles    []Role   `json:"roles,omitempty"`
	Groups   []string `json:"groups,omitempty"`
	Manager  string   `json:"manager,omitempty"`
	Disabled bool     `json:"disabled,omitempty"`
}

// ProfileSaved replaces all four of its fields.
type ProfileSaved struct {
	Email      string          `json:"email,omitempty"`
	Locale     string          `json:"locale,omitempty"`
	Department string          `json:"department,omitempty"`
	Attributes model.Variables `json:"attributes,omitempty"`
}

// MailChosen says whether a user wants mail. Until they say, they do.
type MailChosen struct {
	Mail bool `json:"mail"`
}

// SuccessorNamed says who stands for a user while they are disabled.
type SuccessorNamed struct {
	Successor string `json:"successor,omitempty"`
}

// IdentityLinked ties a user to the one account at an identity provider that may sign in as them. Empty, it unties
// them.
type IdentityLinked struct {
	Issuer  string `json:"issuer,omitempty"`
	Subject string `json:"subject,omitempty"`
}

// UserProvisioned replaces what a SCIM client keeps with a user, and expects to read back.
type UserProvisioned struct {
	ExternalID string `json:"externalId,omitempty"`
	// UserName is set once it differs from the user's id, which cannot change.
	UserName string `json:"userName,omitempty"`
	// Department is what the client calls the user's. A move to another makes it void.
	Department string `json:"department,omitempty"`
	// Kept holds, by their paths, the attributes that have no place in a user.
	Kept map[string]string `json:"kept,omitempty"`
	// Deleted hides the user, who is disabled, from SCIM clients.
	Deleted bool `json:"deleted,omitempty"`
}

// PasswordSet replaces a user's password, and ends the sign-ins made with the one before.
type PasswordSet struct {
	Hash string `json:"hash,omitempty"`
}

// Redacted leaves out the hash.
func (PasswordSet) Redacted() Fact { return &PasswordSet{} }

// SignInsEnded ends the user's sign-ins so far. It comes before a disabled user is enabled again.
type SignInsEnded struct{}

// SignInKept exempts one sign-in from the PasswordSet just before it.
type SignInKept struct {
	Token string `json:"token"`
}

// TokenIssued makes an API token, or a sign-in if it expires.
type TokenIssued struct {
	User      string    `json:"user"`
	Name      string    `json:"name,omitempty"`
	Hash      string    `json:"hash,omitempty"`
	ExpiresAt time.Time `json:"expiresAt,omitzero"`
	// Generation is how many PasswordSet and SignInsEnded the user had when they signed in.
	Generation int `json:"generation,omitempty"`
}

// Redacted leaves out the hash.
func (f TokenIssued) Redacted() Fact { f.Hash = ""; return &f }

// TokenExpirySet gives an API token an end.
type TokenExpirySet struct {
	ExpiresAt time.Time `json:"expiresAt"`
}

// TokenRevoked stops a token from working.
type TokenRevoked struct{}

// DepartmentSaved creates or replaces a department.
type DepartmentSaved struct {
	Name   string `json:"name,omitempty"`
	Parent string `json:"parent,omitempty"`
	Head   string `json:"head,omitempty"`
}

// DepartmentDeleted removes a department that has no members and none below it.
type DepartmentDeleted struct{}

// GroupSaved makes a group exist even without members, as SCIM needs. Who is in it is kept with each user.
type GroupSaved struct {
	Name       string `json:"name,omitempty"`
	ExternalID string `json:"externalId,omitempty"`
}

// GroupDeleted undoes GroupSaved.
type GroupDeleted struct{}

// The stored names.

func (*UserSaved) EventType() string         { return "UserSaved" }
func (*PasswordSet) EventType() string       { return "PasswordSet" }
func (*SignInsEnded) EventType() string      { return "SignInsEnded" }
func (*TokenIssued) EventType() string       { return "TokenIssued" }
func (*TokenRevoked) EventType() string      { return "TokenRevoked" }
func (*ProfileSaved) EventType() string      { return "ProfileSaved" }
func (*MailChosen) EventType() string        { return "MailChosen" }
func (*SuccessorNamed) EventType() string    { return "SuccessorNamed" }
func (*IdentityLinked) EventType() string    { return "IdentityLinked" }
func (*UserProvisioned) EventType() string   { return "UserProvisioned" }
func (*SignInKept) EventType() string        { return "SignInKept" }
func (*TokenExpirySet) EventType() string    { return "TokenExpirySet" }
func (*DepartmentSaved) EventType() string   { return "DepartmentSaved" }
func (*DepartmentDeleted) EventType() string { return "DepartmentDeleted" }
func (*GroupSaved) EventType() string        { return "GroupSaved" }
func (*GroupDeleted) EventType() string      { return "GroupDeleted" }
