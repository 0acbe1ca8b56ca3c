package events

import (
	"time"
)

var directoryFacts = []factType{
	of[UserSaved](), of[PasswordSet](), of[SignInsEnded]().since(2), of[TokenIssued](), of[TokenRevoked](),
}

// Role is a set of rights, such as "admin".
type Role string

// UserSaved creates or replaces a user, all but the password.
type UserSaved struct {
	Name     string   `json:"name,omitempty"`
	Roles    []Role   `json:"roles,omitempty"`
	Groups   []string `json:"groups,omitempty"`
	Manager  string   `json:"manager,omitempty"`
	Disabled bool     `json:"disabled,omitempty"`
}

// PasswordSet replaces a user's password, and ends the sign-ins made with the one before.
type PasswordSet struct {
	Hash string `json:"hash,omitempty"`
}

// Redacted leaves out the hash.
func (PasswordSet) Redacted() Fact { return &PasswordSet{} }

// SignInsEnded ends the user's sign-ins so far. It comes before a disabled user is enabled again.
type SignInsEnded struct{}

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

// TokenRevoked stops a token from working.
type TokenRevoked struct{}

// The stored names.

func (*UserSaved) EventType() string    { return "UserSaved" }
func (*PasswordSet) EventType() string  { return "PasswordSet" }
func (*SignInsEnded) EventType() string { return "SignInsEnded" }
func (*TokenIssued) EventType() string  { return "TokenIssued" }
func (*TokenRevoked) EventType() string { return "TokenRevoked" }
