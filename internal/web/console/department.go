package console

import (
	"net/url"
	"slices"

	"github.com/flowledger/flowledger/aggregates/directory"
	"github.com/flowledger/flowledger/api"
)

type departmentPage struct {
	frame
	// Department has no id if it is new.
	api.Department
	Above   []api.Department
	Below   []branch
	People  api.Page[api.User]
	Parents []option
	// Stale means that someone else has saved it since the form was filled in.
	Stale bool
}

func (v *visit) showDepartment() error {
	o, err := v.organisation()
	if err != nil {
		return err
	}
	p := departmentPage{
		frame:   frame{template: "department", Title: v.t("New department"), Section: "/departments"},
		Parents: o.options(v.t("None: it is at the top"), v.id()),
	}
	if v.id() == "" {
		return v.show(p)
	}
	p.Department, err = v.session.Department(v.ctx, v.id())
	if err != nil {
		return err
	}
	p.People, err = v.session.Users(v.ctx, api.UserQuery{Paging: v.paging(), Department: p.ID})
	if err != nil {
		return err
	}
	p.Title, p.Above = p.Name, o.above(p.ID)
	p.Below = slices.DeleteFunc(o.below(p.ID, ""), func(b branch) bool { return b.Depth > 0 })
	etag := directory.DepartmentETag(p.Department)
	if !v.form.Has("name") || !v.posted() {
		v.form = url.Values{"name": {p.Name}, "parent": {p.Parent}, "etag": {etag}}
		if p.Head != "" {
			v.form.Set("head", p.Head)
		}
	}
	if v.alert != nil && v.form.Get("etag") != etag && v.form.Has("etag") {
		p.Stale = true
		v.alert.Detail = v.t("Nothing was saved. Compare your form with what they saved: saving again replaces that.")
		v.form.Set("etag", etag)
	}
	return v.show(p)
}

func (v *visit) saveDepartment() error {
	id, put := v.id(), api.PutDepartment{Name: v.text("name"), Parent: v.form.Get("parent"), Head: v.pickedOne("head")}
	if id == "" {
		id = v.newID(func(id string) error {
			_, err := v.session.Department(v.ctx, id)
			return err
		})
	}
	err := v.checkFaults()
	if err == nil {
		_, err = v.session.PutDepartmentReviewed(v.ctx, id, put, v.form.Get("etag"))
	}
	if err != nil {
		v.refuse(err)
		return v.showDepartment()
	}
	return v.redirect(path("departments", id), phrase("Saved."))
}

func (v *visit) deleteDepartment() error {
	err := v.session.DeleteDepartment(v.ctx, v.id())
	if err == nil {
		return v.redirect("/departments", phrase("Deleted."))
	}
	if v.refuse(err).Code == api.InUse {
		v.alert = &alert{Headline: v.t("Move its people and the departments below it first.")}
	}
	return v.showDepartment()
}
