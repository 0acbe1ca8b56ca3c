package console

import (
	"slices"
	"strings"

	"github.com/flowledger/flowledger/api"
)

type usersPage struct {
	frame
	api.Page[api.User]
	Roles map[api.Role]phrase
}

var roleNames = map[api.Role]phrase{
	api.RoleAdmin:    phrase("Admin"),
	api.RoleDesigner: phrase("Designer"), api.RoleWorker: phrase("Worker"), api.RoleApp: phrase("Application"),
}

func (v *visit) showUsers() error {
	users, err := v.session.Users(v.ctx, api.UserQuery{Paging: v.paging(), Search: v.text("q")})
	if err != nil {
		return err
	}
	return v.show(usersPage{frame{template: "users", Title: v.t("Users"), Section: "/users"}, users, roleNames})
}

type userPage struct {
	frame
	// ID is empty for a new user.
	ID               string
	Roles, Disabling []option
}

func (v *visit) showUser() error {
	p := userPage{
		frame: frame{template: "user", Title: v.t("New user"), Section: "/users"}, ID: v.id(),
		Disabling: []option{{"yes", v.t("Disabled")}},
	}
	for _, role := range []api.Role{api.RoleAdmin, api.RoleDesigner, api.RoleWorker, api.RoleApp} {
		p.Roles = append(p.Roles, option{string(role), v.t(roleNames[role])})
	}
	if p.ID == "" {
		return v.show(p)
	}
	user, err := v.session.User(v.ctx, p.ID)
	if err != nil {
		return err
	}
	p.Title = user.Name
	if !v.posted() {
		v.form = map[string][]string{"name": {user.Name}, "groups": {strings.Join(user.Groups, "\n")}}
		for _, role := range user.Roles {
			v.form.Add("roles", string(role))
		}
		if user.Manager != "" {
			v.form.Set("manager", user.Manager)
		}
		if user.Disabled {
			v.form.Set("disabled", "yes")
		}
	}
	return v.show(p)
}

func (v *visit) saveUser() error {
	id, user := v.id(), api.PutUser{
		Name: v.text("name"), Password: v.form.Get("password"), Manager: v.pickedOne("manager"),
		Disabled: v.form.Has("disabled"),
	}
	if id == "" {
		id = v.newID(func(id string) error {
			_, err := v.session.User(v.ctx, id)
			return err
		})
	}
	for _, role := range v.form["roles"] {
		user.Roles = append(user.Roles, api.Role(role))
	}
	for line := range strings.Lines(v.form.Get("groups")) {
		user.Groups = append(user.Groups, strings.TrimSpace(line))
	}
	user.Groups = slices.DeleteFunc(user.Groups, func(group string) bool { return group == "" })
	err := v.checkFaults()
	if err == nil {
		_, err = v.session.PutUser(v.ctx, id, user)
	}
	if err != nil {
		v.refuse(err)
		return v.showUser()
	}
	return v.redirect("/users", phrase("Saved."))
}
