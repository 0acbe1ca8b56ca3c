// Package access says who a caller is and which roles they have. What they may see is decided in queries/visibility.
package access

import (
	"slices"
	"sync/atomic"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// DefaultTenant is the tenant of a caller who names none.
const DefaultTenant = "default"

// Caller is one user of one tenant, for the length of a request.
type Caller struct {
	Tenant string
	Identity
	// Causation is the id of the event that a subscriber is following up.
	Causation string
	// Carried is the position that the request came with, which another node may have given.
	Carried events.Position
	// Seen is the furthest point of the log that the caller has written or read.
	Seen HighWater
	// KnownUsers means that the caller may give work only to people who are registered.
	KnownUsers bool
	// Refusal, if set, is why the caller could not be admitted, and the answer to everything.
	Refusal error
}

// Identity is who a caller is and what they may do.
type Identity struct {
	instance.Caller
	Name  string
	Roles []api.Role
	// Root means that the caller holds the root token and acts for nobody.
	Root bool
	// Token is the one that the caller came with, if it is a user's.
	Token Token
}

// RootIdentity is that of the root token.
var RootIdentity = Identity{
	Caller: instance.Caller{ID: instance.RootActor, Admin: true},
	Roles:  []api.Role{api.RoleAdmin, api.RoleUser}, Root: true,
}

// System is the caller that timers and subscribers act as.
func System(tenant, causation string) *Caller {
	system := Identity{Caller: instance.Caller{ID: instance.SystemActor, Admin: true}}
	return &Caller{Tenant: tenant, Identity: system, Causation: causation}
}

// Require lets through admins and those with a role.
func (c *Caller) Require(role api.Role, action string) error {
	switch {
	case c.Refusal != nil:
		return c.Refusal
	case c.Admin || slices.Contains(c.Roles, role):
		return nil
	case !slices.Contains(c.Roles, api.RoleUser):
		return api.Forbidden.Errorf("an application acts only for someone; name them in Flowledger-User")
	}
	return api.Forbidden.Errorf("%s may not %s: that takes the role %s", c.ID, action, role)
}

// IsNamed reports whether the caller is a person among some people.
func (c *Caller) IsNamed(people events.People) bool {
	return slices.Contains(c.Roles, api.RoleUser) && c.Among(people)
}

// RequireRoot lets through only the root token.
func (c *Caller) RequireRoot(action string) error {
	switch {
	case c.Refusal != nil:
		return c.Refusal
	case !c.Root:
		return api.Forbidden.Errorf("only the root token may %s, since that concerns all tenants", action)
	}
	return nil
}

// HighWater is a position that only rises. The zero HighWater is ready to use.
type HighWater struct{ position atomic.Uint64 }

// Get is the highest position so far.
func (h *HighWater) Get() events.Position { return events.Position(h.position.Load()) }

// Raise moves it up to a position, unless it is there already.
func (h *HighWater) Raise(to events.Position) {
	for {
		old := h.position.Load()
		if old >= uint64(to) || h.position.CompareAndSwap(old, uint64(to)) {
			return
		}
	}
}
