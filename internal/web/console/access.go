package console

import (
	"slices"

	"github.com/flowledger/flowledger/aggregates/definition"
	"github.com/flowledger/flowledger/api"
)

type accessPage struct {
	frame
	Version             api.Version
	Groups, Departments []option
	// Theirs is what someone else has saved in the meantime, if they have.
	Theirs []datum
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
	stale := v.status == api.Stale.Status()
	if stale || !v.posted() {
		v.form.Set("etag", definition.AccessETag(access))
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
	if stale {
		v.alert.Detail = v.t("Nothing was saved. Theirs is shown below; saving again replaces it.")
		p.Theirs = []datum{
			{Label: v.t("Editors"), Text: v.nameAny(access.Editors)}, {Label: v.t("Viewers"), Text: v.nameAny(access.Viewers)},
		}
	}
	for _, group := range groups.Items {
		p.Groups = append(p.Groups, option{group.ID, group.ID})
	}
	// What is named already stays on offer, or saving would drop it.
	p.Groups = withChosen(p.Groups, access.Editors.GroupIDs, access.Viewers.GroupIDs)
	p.Departments = withChosen(p.Departments, access.Editors.DepartmentIDs, access.Viewers.DepartmentIDs)
	return v.show(p)
}

func (v *visit) nameAny(people api.People) string {
	if len(people.UserIDs)+len(people.GroupIDs)+len(people.DepartmentIDs) == 0 {
		return "–"
	}
	return v.nameAll(people)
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
		_, err = v.session.ReplaceDefinitionAccess(v.ctx, v.id(), access, v.form.Get("etag"))
	}
	if err != nil {
		v.refuse(err)
		return v.showAccess()
	}
	return v.redirect(path("definitions", v.id()), phrase("Saved who edits and who views it."))
}
