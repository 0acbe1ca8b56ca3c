// Package gate is how the HTTP API and the console get from a request to the
// engine. They hold no rule: every right is checked behind it.
package gate

import (
	"context"

	"github.com/flowledger/flowledger/api"
)

// Gate admits callers.
type Gate interface {
	// Admit checks credentials and gives a session for one request. It costs no store round trip once a token is known.
	Admit(ctx context.Context, credentials Credentials) (Session, error)
	// Login gives an expiring token for a right password. Source is the caller's network address, for throttling.
	Login(ctx context.Context, tenant string, login api.Login, source string) (api.Token, error)
	// Ready says why the engine cannot serve yet, or gives nil.
	Ready(ctx context.Context) error
}

// Credentials are what a request says of its caller.
type Credentials struct {
	Token string
	// Tenant defaults to the token's own, and for the root token to "default".
	Tenant string
	// User is the person acted for, and Groups their extra groups.
	User   string
	Groups []string
	// Position is what the caller has already seen, perhaps on another node.
	Position string
}

// Session is one caller's use of the engine.
type Session interface {
	api.Service
	// Position is the furthest point of the log that the session has written or seen.
	Position() string
	// IsRoot reports whether the caller holds the root token and acts for nobody.
	IsRoot() bool
}
