package people

import (
	"cmp"
	"context"

	"github.com/flowledger/flowledger/aggregates/directory"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
)

// Colleagues lists the names of enabled users.
func (h Handler) Colleagues(ctx context.Context, query api.UserQuery) (api.Page[api.Colleague], error) {
	if err := h.Caller.Require(api.RoleUser, "list colleagues"); err != nil {
		return api.Page[api.Colleague]{}, err
	}
	if query.Group != "" || query.Manager != "" {
		if err := h.Caller.Require(api.RoleAuditor, "see who is in a group, or who reports to whom"); err != nil {
			return api.Page[api.Colleague]{}, err
		}
	}
	users, err := h.Views.For(h.Caller).People().Users(ctx, query, true)
	if err != nil {
		return api.Page[api.Colleague]{}, err
	}
	colleagues := api.Page[api.Colleague]{Items: make([]api.Colleague, len(users.Items)), Next: users.Next}
	for i, user := range users.Items {
		colleagues.Items[i], err = h.colleagueOf(ctx, user)
		if err != nil {
			return api.Page[api.Colleague]{}, err
		}
	}
	return colleagues, nil
}

// Colleague reads a registered user's name, even if they are disabled.
func (h Handler) Colleague(ctx context.Context, id string) (api.Colleague, error) {
	if err := h.Caller.Require(api.RoleUser, "list colleagues"); err != nil {
		return api.Colleague{}, err
	}
	if err := values.CheckID("the user", id); err != nil {
		return api.Colleague{}, err
	}
	user, err := h.Store.Users.Recall(ctx, h.Caller, id)
	if err != nil {
		return api.Colleague{}, err
	}
	if !user.Registered {
		return api.Colleague{}, directory.UserNotFound(id)
	}
	return h.colleagueOf(ctx, user.Present(""))
}

func (h Handler) colleagueOf(ctx context.Context, user api.User) (api.Colleague, error) {
	colleague := api.Colleague{ID: user.ID, Name: user.Name, Disabled: user.Disabled}
	if user.Department == "" {
		return colleague, nil
	}
	department, err := h.Store.Departments.Recall(ctx, h.Caller, user.Department)
	if err != nil {
		return api.Colleague{}, err
	}
	colleague.Department = cmp.Or(department.Name, department.ID)
	return colleague, nil
}
