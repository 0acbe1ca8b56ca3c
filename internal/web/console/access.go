package console

import (
	"slices"

	"github.com/flowledger/flowledger/api"
)

type accessPage struct {
	frame
	Version             api.Version
	Groups, Departments []option
}

func (v *visit) showAccess() error {
	version, err := v.session.Definition(v.ctx, v.id(), api.Latest)
	if err != nil {
		return err
	}
	access, err := v.session.DefinitionAccess(v.ctx, v.id())
	if err != nil {
		return err
	}
	groups, err := readAll(func(paging api.Paging) (api.Page[api.Group], error) { return v.session.Groups(v.ctx, paging) })
	if err != nil {
		return err
	}
	tree, err := v.organisation()
	if err != nil {
		return err
	}
	if !v.posted() {
		for name, people := range map[string]api.People{"editors": access.Editors, "viewers": access.Viewers} {
			v.form[name], v.form[name+".groups"] = people.UserIDs, people.GroupIDs
			v.form[name+".departments"] = people.DepartmentIDs
		}
	}
	p := accessPage{
		frame:   frame{template: "access", Title: v.t("Who edits and who views"), Section: "/definitions"},
		Version: version, Departments: tree.options("", "")[1:],
	}
	for _, group := range groups.Items {
		p.Groups = append(p.Groups, option{group.ID, group.ID})
	}
	// What is named already stays on offer, or saving would drop it.
	p.Groups = withChosen(p.Groups, access.Editors.GroupIDs, access.Viewers.GroupIDs)
	p.Departments = withChosen(p.Departments, access.Editors.DepartmentIDs, access.Viewers.DepartmentIDs)
	return v.show(p)
}

func withChosen(offered []option, chosen ...[]string) []option {
	for _, id := range slices.Concat(chosen...) {
		if !slices.ContainsFunc(offered, func(o option) bool { return o.Value == id }) {
			offered = append(offered, option{id, id})
		}
	}
	return offered
}

func (v *visit) saveAccess() error {
	people := func(name string) api.People {
		return api.People{
			UserIDs: v.picked(name), GroupIDs: v.form[name+".groups"], DepartmentIDs: v.form[name+".departments"],
		}
	}
	access := api.Access{Editors: people("editors"), Viewers: people("viewers")}
	err := v.checkFaults()
	if err == nil {
		_, err = v.session.SetDefinitionAccess(v.ctx, v.id(), access)
	}
	if err != nil {
		v.refuse(err)
		return v.showAccess()
	}
	return v.redirect(path("definitions", v.id()), phrase("Saved who edits and who views it."))
}
