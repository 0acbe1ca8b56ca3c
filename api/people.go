package api

import (
	"context"
	"time"
)

type people interface {
	// PutUser creates or replaces a user.
	PutUser(ctx context.Context, id string, user PutUser) (User, error)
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
	// Tokens lists the API tokens that have not been revoked, without secrets. It is for admins.
	Tokens(ctx context.Context, paging Paging) (Page[Token], error)
}

// Role is a set of rights.
type Role string

// The roles.
const (
	// RoleAdmin may do everything in its tenant.
	RoleAdmin Role = "admin"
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
	ID       string   `json:"id"`
	Name     string   `json:"name"`
	Roles    []Role   `json:"roles"`
	Groups   []string `json:"groups"`
	Manager  string   `json:"manager,omitempty"`
	Disabled bool     `json:"disabled"`
	// ETag changes whenever the user does. See PutUser.IfMatch. Me leaves it out.
	ETag string `json:"etag,omitempty"`
}

// Colleague is what any person may know of another.
type Colleague struct {
	ID   string `json:"id"`
	Name string `json:"name"`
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
	// RevokeTokens also revokes all the API tokens that the user has now.
	RevokeTokens bool `json:"revokeTokens,omitempty"`
	// IfMatch refuses the change as Stale unless it is the user's ETag. That of one who does not exist is "0".
	IfMatch string `json:"-"`
}

// UserQuery filters a list of users.
type UserQuery struct {
	Paging
	// Search is a part of the id or the name, in any case.
	Search string `query:"q"`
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
}

// Token lets its bearer act as a user.
type Token struct {
	ID string `json:"id"`
	// Token is the secret, present only when it has just been made.
	Token     string    `json:"token,omitempty"`
	User      string    `json:"user"`
	Name      string    `json:"name,omitempty"`
	CreatedAt time.Time `json:"createdAt"`
	// ExpiresAt is set for a sign-in.
	ExpiresAt *time.Time `json:"expiresAt,omitempty"`
}
