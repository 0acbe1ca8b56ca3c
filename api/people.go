package api

import (
	"context"
	"time"

	"github.com/flowledger/flowledger/model"
)

type people interface {
	// PutUser creates or replaces a user.
	PutUser(ctx context.Context, id string, user PutUser) (User, error)
	// PatchUser changes the fields that are given, of a user who exists.
	PatchUser(ctx context.Context, id string, patch PatchUser) (User, error)
	// ImportStaff adds and changes users by a staff list. It checks every row first, and for any fault writes nothing.
	// Once it writes, it goes on even if the context ends. If it is Unavailable, import the same file again.
	ImportStaff(ctx context.Context, list StaffList) (StaffReport, error)
	// PatchMe changes what a registered person may change of themselves.
	PatchMe(ctx context.Context, patch PatchMe) (User, error)
	// ChangePassword replaces the caller's, and ends their other sign-ins. A wrong current one is Forbidden.
	ChangePassword(ctx context.Context, change PasswordChange) error
	// PutDepartment creates or replaces a department. Its parent must exist, and not lie below it.
	PutDepartment(ctx context.Context, id string, department PutDepartment) (Department, error)
	// DeleteDepartment refuses, as InUse, one that has members or departments below it.
	DeleteDepartment(ctx context.Context, id string) error
	// CreateToken makes an API token for a user. Its secret is shown only this once.
	CreateToken(ctx context.Context, request CreateToken) (Token, error)
	// RevokeToken stops a token from working.
	RevokeToken(ctx context.Context, id string) error
	// Logout revokes the token with which the caller signed in.
	Logout(ctx context.Context) error

	// Me is the caller.
	Me(ctx context.Context) (User, error)
	// User reads one user. It is for admins, and for that user.
	User(ctx context.Context, id string) (User, error)
	// Users lists the users by id. It is for admins.
	Users(ctx context.Context, query UserQuery) (Page[User], error)
	// Colleagues lists the ids and names of enabled users, for picking one.
	Colleagues(ctx context.Context, query UserQuery) (Page[Colleague], error)
	// Groups lists the groups by id. It is for admins.
	Groups(ctx context.Context, paging Paging) (Page[Group], error)
	// Department reads one department.
	Department(ctx context.Context, id string) (Department, error)
	// Departments lists the departments by id.
	Departments(ctx context.Context, paging Paging) (Page[Department], error)
	// Tokens lists the API tokens that have not been revoked, without secrets. It is for admins.
	Tokens(ctx context.Context, paging Paging) (Page[Token], error)
}

// Role is a set of rights.
type Role string

// The roles.
const (
	// RoleAdmin may do everything in its tenant.
	RoleAdmin Role = "admin"
	// RoleAuditor reads all that an admin reads, and changes only what any user may.
	RoleAuditor Role = "auditor"
	// RoleDesigner manages definitions and packages, but neither reads nor removes instances.
	RoleDesigner Role = "designer"
	// RoleApp acts for people, and never as itself.
	RoleApp Role = "app"
	// RoleWorker takes jobs and sends messages.
	RoleWorker Role = "worker"
	// RoleUser starts requests and works on its own items. Every person has it.
	RoleUser Role = "user"
)

// User is a person or a program known to a tenant.
type User struct {
	ID         string   `json:"id"`
	Name       string   `json:"name"`
	Roles      []Role   `json:"roles"`
	Groups     []string `json:"groups"`
	Manager    string   `json:"manager,omitempty"`
	Disabled   bool     `json:"disabled"`
	Email      string   `json:"email,omitempty"`
	Locale     string   `json:"locale,omitempty"`
	Department string   `json:"department,omitempty"`
	// Attributes are the company's own facts about the user, such as a grade or a cost centre.
	Attributes model.Variables `json:"attributes"`
	// Mail is false for a user who has opted out of mail. Only they can change it.
	Mail bool `json:"mail"`
	// Successor was handed the user's work, and stands for them while they are disabled.
	Successor string `json:"successor,omitempty"`
	// SingleSignOn means that the user is tied to an account at the identity provider.
	SingleSignOn bool `json:"singleSignOn,omitempty"`
	// ETag changes whenever the user does. See PutUser.IfMatch. Me leaves it out.
	ETag string `json:"etag,omitempty"`
	// Erased means that their name, mail address and attributes have been erased.
	Erased bool `json:"erased,omitempty"`
}

// Colleague is what any person may know of another.
type Colleague struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Department is the name of theirs, which helps to tell two of one name apart.
	Department string `json:"department,omitempty"`
	// Disabled is never set in a list.
	Disabled bool `json:"disabled,omitempty"`
}

// PutUser is all that is known of a user.
type PutUser struct {
	Name string `json:"name,omitempty"`
	// Password stays as it was if empty. A new one ends the user's sign-ins.
	Password string   `json:"password,omitempty"`
	Roles    []Role   `json:"roles,omitempty"`
	Groups   []string `json:"groups,omitempty"`
	Manager  string   `json:"manager,omitempty"`
	// Disabled ends the user's sign-ins for good, and stops their API tokens until they are enabled again.
	Disabled bool `json:"disabled,omitempty"`
	// Email, Locale, Department and Attributes each stay as they were if nil. A department that is new is made.
	Email      *string         `json:"email,omitempty"`
	Locale     *string         `json:"locale,omitempty"`
	Department *string         `json:"department,omitempty"`
	Attributes model.Variables `json:"attributes,omitzero"`
	// SingleSignOn, if false, unties the user from their account at the identity provider, and ends their sign-ins.
	// Only signing in ties them.
	SingleSignOn *bool `json:"singleSignOn,omitempty"`
	// RevokeTokens also revokes all the API tokens that the user has now.
	RevokeTokens bool `json:"revokeTokens,omitempty"`
	// IfMatch refuses the change as Stale unless it is the user's ETag. That of one who does not exist is "0".
	IfMatch string `json:"-"`
}

// PatchUser is a change to a user. A field that is nil stays as it was, and any other is replaced whole.
type PatchUser struct {
	Name *string `json:"name,omitempty"`
	// Password stays as it was if empty.
	Password   string          `json:"password,omitempty"`
	Roles      []Role          `json:"roles,omitzero"`
	Groups     []string        `json:"groups,omitzero"`
	Manager    *string         `json:"manager,omitempty"`
	Disabled   *bool           `json:"disabled,omitempty"`
	Email      *string         `json:"email,omitempty"`
	Locale     *string         `json:"locale,omitempty"`
	Department *string         `json:"department,omitempty"`
	Attributes model.Variables `json:"attributes,omitzero"`
	// SingleSignOn, RevokeTokens and IfMatch are as in PutUser.
	SingleSignOn *bool  `json:"singleSignOn,omitempty"`
	RevokeTokens bool   `json:"revokeTokens,omitempty"`
	IfMatch      string `json:"-"`
}

// PatchMe is a change to oneself. A field that is nil stays as it was.
type PatchMe struct {
	// Locale is a language tag. Empty leaves the language to the browser.
	Locale *string `json:"locale,omitempty"`
	// Mail, if false, opts out of all mail.
	Mail *bool `json:"mail,omitempty"`
}

// PasswordChange replaces one's own password. The new one has at least 8 characters.
type PasswordChange struct {
	Current string `json:"current"`
	New     string `json:"new"`
}

// Group is a name that users share.
type Group struct {
	ID string `json:"id"`
	// Members counts the users in it, disabled ones too.
	Members int `json:"members"`
}

// Department is one part of the organisation.
type Department struct {
	ID     string `json:"id"`
	Name   string `json:"name"`
	Parent string `json:"parent,omitempty"`
	Head   string `json:"head,omitempty"`
	// Members counts its own users, disabled ones too, and not those of the departments below.
	Members int `json:"members"`
}

// PutDepartment is all that is known of a department.
type PutDepartment struct {
	Name   string `json:"name,omitempty"`
	Parent string `json:"parent,omitempty"`
	Head   string `json:"head,omitempty"`
}

// UserQuery filters a list of users.
type UserQuery struct {
	Paging
	// Search is a part of the id or the name, in any case.
	Search string `query:"q"`
	Group  string `query:"group"`
	// Department gives its own members, and not those of the departments below.
	Department string `query:"department"`
	Manager    string `query:"manager"`
}

// Login is a request to sign in.
type Login struct {
	User     string `json:"user"`
	Password string `json:"password"`
}

// CreateToken asks for an API token.
type CreateToken struct {
	User string `json:"user"`
	Name string `json:"name,omitempty"`
	// ExpiresAt, if set, is when the token stops working.
	ExpiresAt *time.Time `json:"expiresAt,omitempty"`
}

// Token lets its bearer act as a user.
type Token struct {
	ID string `json:"id"`
	// Token is the secret, present only when it has just been made.
	Token     string    `json:"token,omitempty"`
	User      string    `json:"user"`
	Name      string    `json:"name,omitempty"`
	CreatedAt time.Time `json:"createdAt"`
	// ExpiresAt is set for a sign-in, and for an API token that was given an end.
	ExpiresAt *time.Time `json:"expiresAt,omitempty"`
}
