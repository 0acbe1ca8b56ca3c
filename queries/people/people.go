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
func (h Handler) Me(context.Context) (api.User, error) {
	me := directory.Present(h.Caller.ID, events.UserSaved{Name: h.Caller.Name, Groups: h.Caller.Groups}, "")
	me.Roles = append(me.Roles, h.Caller.Roles...)
	return me, h.Caller.Refusal
}

// User reads one user.
func (h Handler) User(ctx context.Context, id string) (api.User, error) {
	role := api.RoleAdmin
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
	return directory.Present(id, user.UserSaved, user.ETag()), nil
}

// Users lists the users.
func (h Handler) Users(ctx context.Context, query api.UserQuery) (api.Page[api.User], error) {
	if err := h.Caller.Require(api.RoleAdmin, "list users"); err != nil {
		return api.Page[api.User]{}, err
	}
	return h.Views.For(h.Caller).People().Users(ctx, query, false)
}

// Tokens lists the API tokens.
func (h Handler) Tokens(ctx context.Context, part api.Paging) (api.Page[api.Token], error) {
	if err := h.Caller.Require(api.RoleAdmin, "list tokens"); err != nil {
		return api.Page[api.Token]{}, err
	}
	return h.Views.For(h.Caller).People().Tokens(ctx, part)
}
