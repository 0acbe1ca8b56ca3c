package console

import (
	"slices"

	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
)

type handoverPage struct {
	frame
	User api.User
	// Items are the first of those that wait for them.
	Items   api.Page[api.WorkItem]
	Reports api.Page[api.User]
	Headed  []api.Department
	// Refusals say, by an item's id, why the last handover left it.
	Refusals map[string]string
}

func (v *visit) readHandover(id string) (p handoverPage, err error) {
	p.User, err = v.session.User(v.ctx, id)
	if err != nil {
		return p, err
	}
	p.frame = frame{template: "handover", Title: v.t("Hand over the work of %s", p.User.Name), Section: "/users"}
	p.Items, err = v.session.WorkItems(v.ctx, api.WorkItemQuery{Paging: v.paging(), Status: api.ItemOpen, Assignee: id})
	if err != nil {
		return p, err
	}
	p.Reports, err = v.session.Users(v.ctx, api.UserQuery{Manager: id})
	if err != nil {
		return p, err
	}
	departments, err := readAll(func(paging api.Paging) (api.Page[api.Department], error) {
		return v.session.Departments(v.ctx, paging)
	})
	p.Headed = slices.DeleteFunc(departments.Items, func(department api.Department) bool { return department.Head != id })
	return p, err
}

func (v *visit) showHandover() error { return v.showHandoverWith(nil) }

func (v *visit) showHandoverWith(refusals map[string]string) error {
	p, err := v.readHandover(v.id())
	if err != nil {
		return err
	}
	p.Refusals = refusals
	return v.show(p)
}

func (v *visit) handOver() error {
	if v.pickedOne("successor") == v.id() {
		v.faults["successor"] = v.t("Pick someone else.")
	}
	successor, err := v.mustPick("successor")
	var done api.HandedOver
	if err == nil {
		done, err = v.session.HandOver(v.ctx, v.id(), successor)
	}
	if err != nil {
		v.refuse(err)
		return v.showHandover()
	}
	if len(done.Refused) == 0 {
		return v.redirect(path("users", v.id(), "handover"), phrase("Everything has been handed over."))
	}
	refusals := map[string]string{}
	for _, item := range done.Refused {
		switch item.Code {
		case api.DuplicateSigner:
			refusals[item.ID] = v.t("%s already takes part in this step.", v.name(successor))
		case api.Internal:
			refusals[item.ID] = v.t("This request is damaged, and nobody can act on it. Tell whoever runs the server.")
		default:
			refusals[item.ID] = v.t("%s may not act on this step.", v.name(successor))
		}
	}
	v.alert = &alert{
		Headline: v.t("Steps handed over: %d. Left: %d.", done.Items, len(done.Refused)),
		Detail:   v.t("Open each of those below, and forward it or cancel its request."), Calm: true,
	}
	v.doneAt(path("users", v.id(), "handover"))
	return v.showHandoverWith(refusals)
}

// redirectAfterSaving takes an admin who has just disabled someone to what that person leaves behind, if anything.
func (v *visit) redirectAfterSaving(id string, disabled bool) error {
	if disabled {
		// The user is saved, so a list that cannot be read is no reason to fail.
		p, err := v.readHandover(id)
		if err == nil && len(p.Items.Items)+len(p.Reports.Items)+len(p.Headed) > 0 {
			return v.redirect(path("users", id, "handover"), phrase("Saved. They can no longer sign in, and leave this behind."))
		}
	}
	return v.redirect("/users", phrase("Saved."))
}

type strandedPage struct {
	frame
	api.Page[api.WorkItem]
	// Leavers are those to whom the page's items are assigned, or whom they name.
	Leavers []string
}

func (v *visit) showStranded() error {
	items, err := v.session.WorkItems(v.ctx, api.WorkItemQuery{Paging: v.paging(), Stranded: true})
	if err != nil {
		return err
	}
	p := strandedPage{frame: frame{template: "stranded", Title: v.t("Stranded"), Section: "/stranded"}, Page: items}
	for _, item := range items.Items {
		p.Leavers = values.Union(p.Leavers, namedBy(item))
	}
	p.Leavers = slices.DeleteFunc(p.Leavers, func(id string) bool { return !v.colleague(id).Disabled })
	return v.show(p)
}
