// Package people answers questions about users and tokens.
package people

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/directory"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/access"
	"github.com/flowledger/flowledger/internal/core/repository"
	"github.com/flowledger/flowledger/projections/readmodels"
)

// Handler answers one caller.
type Handler struct {
	Caller *access.Caller
	Store  *repository.Store
	Views  *readmodels.ReadModels
}

// Me is the caller, with the roles and groups that count for this request.
func (h Handler) Me(ctx context.Context) (api.User, error) {
	if h.Caller.Refusal != nil {
		return api.User{}, h.Caller.Refusal
	}
	_, groups, _ := events.People{GroupIDs: h.Caller.Groups}.Split()
	person := directory.Person{ID: h.Caller.ID, UserSaved: events.UserSaved{Name: h.Caller.Name, Groups: groups}}
	if !h.Caller.Root {
		user, err := h.Store.Users.Recall(ctx, h.Caller, h.Caller.ID)
		if err != nil {
			return api.User{}, err
		}
		person.Manager, person.ProfileSaved, person.NoMail = user.Manager, user.ProfileSaved, user.NoMail
	}
	me := person.Present("")
	me.Roles = append(me.Roles, h.Caller.Roles...)
	return me, nil
}

// HasPassword reports whether the caller has one.
func (h Handler) HasPassword(ctx context.Context) (bool, error) {
	user, err := h.Store.Users.Recall(ctx, h.Caller, h.Caller.ID)
	if err != nil {
		return false, err
	}
	return user.PasswordHash != "", nil
}

// User reads one user.
func (h Handler) User(ctx context.Context, id string) (api.User, error) {
	role := api.RoleAuditor
	if id == h.Caller.ID {
		role = api.RoleUser
	}
	if err := h.Caller.Require(role, "read other users"); err != nil {
		return api.User{}, err
	}
	user, err := h.Store.Users.State(ctx, h.Caller, id)
	if err != nil {
		return api.User{}, err
	}
	if !user.Registered {
		return api.User{}, directory.UserNotFound(id)
	}
	return user.Present(user.ETag()), nil
}

// Users lists the users.
func (h Handler) Users(ctx context.Context, query api.UserQuery) (api.Page[api.User], error) {
	if err := h.Caller.Require(api.RoleAuditor, "list users"); err != nil {
		return api.Page[api.User]{}, err
	}
	return h.Views.For(h.Caller).People().Users(ctx, query, false)
}

// Tokens lists the API tokens.
func (h Handler) Tokens(ctx context.Context, part api.Paging) (api.Page[api.Token], error) {
	if err := h.Caller.Require(api.RoleAuditor, "list tokens"); err != nil {
		return api.Page[api.Token]{}, err
	}
	return h.Views.For(h.Caller).People().Tokens(ctx, part)
}

// Groups lists the groups.
func (h Handler) Groups(ctx context.Context, part api.Paging) (api.Page[api.Group], error) {
	if err := h.Caller.Require(api.RoleAuditor, "list groups"); err != nil {
		return api.Page[api.Group]{}, err
	}
	return h.groups(ctx, part)
}

func (h Handler) groups(ctx context.Context, part api.Paging) (api.Page[api.Group], error) {
	return h.Views.For(h.Caller).People().Groups(ctx, part)
}
