package directory

import (
	"crypto/subtle"
	"time"

	"github.com/flowledger/flowledger/aggregates"
	"github.com/flowledger/flowledger/events"
)

// Token is an API token or a sign-in.
type Token struct {
	ID string
	// Issued is nil before the token is made and after it is revoked.
	Issued *events.TokenIssued
	// ExpiresAt is zero for a token without an end.
	ExpiresAt time.Time
}

// NewToken is a token before its first event.
func NewToken(id string) *Token { return &Token{ID: id} }

// Clone is a copy to which facts can be applied.
func (t *Token) Clone() *Token { clone := *t; return &clone }

// Weight is roughly the memory that the state takes, in bytes.
func (t *Token) Weight() int { return 384 }

// Apply folds one fact into the state. It fails only for a fact that is not a token's.
func (t *Token) Apply(fact events.Fact, _ time.Time, _ string) error {
	switch f := fact.(type) {
	case *events.TokenIssued:
		t.Issued, t.ExpiresAt = f, f.ExpiresAt
	case *events.TokenExpirySet:
		t.ExpiresAt = f.ExpiresAt
	case *events.TokenRevoked:
		t.Issued = nil
	default:
		return &aggregates.UnknownFactError{Kind: events.KindToken, ID: t.ID, Fact: fact}
	}
	return nil
}

// IsSignIn reports whether the token was given for a password, or by single sign-on.
func (t *Token) IsSignIn() bool { return t.Issued != nil && !t.Issued.ExpiresAt.IsZero() }

// Opens reports whether the token is in force and has this hash.
func (t *Token) Opens(hash string, now time.Time) bool {
	return t.Issued != nil && subtle.ConstantTimeCompare([]byte(hash), []byte(t.Issued.Hash)) == 1 &&
		(t.ExpiresAt.IsZero() || now.Before(t.ExpiresAt))
}

// Serves reports whether the token's user may still use it: they are enabled, and a sign-in has not been ended.
func (t *Token) Serves(user *User) bool {
	return user.Registered && !user.Disabled &&
		(!t.IsSignIn() || t.Issued.Generation == user.Generation || user.KeptSignIn != "" && t.ID == user.KeptSignIn)
}
