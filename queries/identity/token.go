package identity

import (
	"context"
	"slices"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/core/access"
	"github.com/flowledger/flowledger/internal/core/repository"
)

func badToken() error {
	return api.Unauthenticated.Errorf("the token is wrong, has expired or was revoked; sign in again")
}

// OfToken is who a caller's token makes them now.
func OfToken(ctx context.Context, store *repository.Store, caller *access.Caller) (access.Identity, error) {
	presented := caller.Token
	token, err := store.Tokens.Recall(ctx, caller, presented.ID)
	if err == nil && token.Issued == nil && store.SharedLog {
		// It may have been issued by another node a moment ago.
		token, err = store.Tokens.State(ctx, caller, presented.ID)
	}
	if err != nil {
		return access.Identity{}, err
	}
	if !token.Opens(access.HashSecret(presented.Secret), store.Now()) {
		return access.Identity{}, badToken()
	}
	user, err := store.Users.Recall(ctx, caller, token.Issued.User)
	if err != nil {
		return access.Identity{}, err
	}
	if !token.Serves(user) {
		return access.Identity{}, badToken()
	}
	roles := user.Rights()
	admin := slices.Contains(roles, api.RoleAdmin)
	restricted := !admin && !slices.Contains(roles, api.RoleWorker)
	switch {
	case !admin && slices.Contains(roles, api.RoleApp):
		// An application is no person, whatever other roles it has.
		roles = slices.DeleteFunc(roles, func(role api.Role) bool { return role == api.RoleUser || role == api.RoleAuditor })
	case !slices.Contains(roles, api.RoleUser):
		roles = append(roles, api.RoleUser)
	}
	person, err := personOf(ctx, store, caller, user)
	if err != nil {
		return access.Identity{}, err
	}
	person.Admin, person.Restricted = admin, restricted
	person.Auditor = slices.Contains(roles, api.RoleAuditor)
	return access.Identity{Caller: person, Name: user.Name, Token: presented, Roles: roles}, nil
}
