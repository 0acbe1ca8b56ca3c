package console

import (
	"errors"
	"net/url"
	"strings"

	"github.com/flowledger/flowledger/aggregates/directory"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/text/readable"
)

type usersPage struct {
	frame
	api.Page[api.User]
	Roles map[api.Role]phrase
}

func (v *visit) showUsers() error {
	users, err := v.session.Users(v.ctx,
		api.UserQuery{Paging: v.paging(), Search: v.text("q"), Group: v.text("group"), Manager: v.text("manager")})
	if err != nil {
		return err
	}
	return v.show(usersPage{frame{template: "users", Title: v.t("Users"), Section: "/users"}, users, readable.RoleNames})
}

type userPage struct {
	frame
	// ID is empty for a new user.
	ID               string
	Roles, Disabling []option
	// Theirs is what someone else has saved since the form was filled in.
	Theirs    *api.User
	RoleNames map[api.Role]phrase
	Profile   profileForm
	// Untying is offered for a user who has come by single sign-on.
	Untying []option
}

func (v *visit) showUser() error { return v.showUserForm(false) }

func (v *visit) showUserForm(stale bool) (err error) {
	p := userPage{
		frame: frame{template: "user", Title: v.t("New user"), Section: "/users"}, ID: v.id(),
		Disabling: []option{{"yes", v.t("Disabled")}}, RoleNames: readable.RoleNames,
	}
	for _, role := range []api.Role{api.RoleAdmin, api.RoleAuditor, api.RoleDesigner, api.RoleWorker, api.RoleApp} {
		p.Roles = append(p.Roles, option{string(role), v.t(readable.RoleNames[role])})
	}
	var user api.User
	if p.ID != "" {
		user, err = v.session.User(v.ctx, p.ID)
		if err != nil {
			return err
		}
		p.Title = user.Name
	}
	if user.SingleSignOn {
		p.Untying = []option{{"yes", v.t("Forget their company account")}}
	}
	if stale {
		p.Theirs = &user
		v.form.Set("etag", user.ETag)
	}
	if !v.posted() && p.ID != "" {
		v.form = url.Values{"name": {user.Name}, "groups": {strings.Join(user.Groups, "\n")}, "etag": {user.ETag}}
		for _, role := range user.Roles {
			v.form.Add("roles", string(role))
		}
		if user.Manager != "" {
			v.form.Set("manager", user.Manager)
		}
	}
	// Saving a stale form again must not be enough to let a leaver back in.
	if user.Disabled && (stale || !v.posted()) {
		v.form.Set("disabled", "yes")
	}
	p.Profile, err = v.profileForm(user)
	if err != nil {
		return err
	}
	return v.show(p)
}

func (v *visit) saveUser() error {
	id, user := v.id(), api.PutUser{
		Name: v.text("name"), Password: v.form.Get("password"), Manager: v.pickedOne("manager"),
		Disabled: v.form.Has("disabled"), IfMatch: v.form.Get("etag"),
	}
	if id == "" {
		user.IfMatch = directory.ETag(0)
		id = v.newID(func(id string) error {
			_, err := v.session.User(v.ctx, id)
			return err
		})
	}
	for _, role := range v.form["roles"] {
		user.Roles = append(user.Roles, api.Role(role))
	}
	saved, _ := v.session.User(v.ctx, id) // Someone new is in no group.
	user.Groups = v.list("groups", saved.Groups...)
	if err := v.readProfile(&user); err != nil {
		return err
	}
	err := v.checkFaults()
	if err == nil {
		_, err = v.session.PutUserGuarded(v.ctx, id, user)
	}
	if err != nil {
		return v.refuseUser(err, user)
	}
	return v.redirectAfterSaving(id, user.Disabled)
}

func (v *visit) refuseUser(cause error, user api.PutUser) error {
	stale := v.refuse(cause).Code == api.Stale
	field, fault := "", ""
	switch {
	case stale && v.id() == "":
		field, fault = "id", v.t("That exists already.")
	case stale:
		v.alert.Detail = v.t("Nothing was saved. Compare your form with what they saved: saving again replaces that.")
	case errors.Is(cause, directory.ErrShortPassword):
		field, fault = "password", v.t("Use at least %d characters.", directory.ShortestPassword)
	case errors.Is(cause, directory.ErrLastAdmin):
		field, fault = "roles", v.t("No other admin can sign in. Make someone else an admin first, with a password.")
		if user.Disabled {
			field = "disabled"
		}
	}
	if field != "" {
		v.faults[field], v.alert.Detail = fault, ""
	}
	return v.showUserForm(stale)
}
