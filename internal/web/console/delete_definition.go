package console

import (
	"errors"
	"strconv"

	"github.com/flowledger/flowledger/api"
)

type deletePage struct {
	frame
	Version api.Version
	// Whole is true if all versions are to go, and Offline if the published one is among them.
	Whole, Offline bool
	// Requests go with it, and Unfinished are those of them that have not ended.
	Requests, Unfinished int
	// InUse offers to force the delete, once it has been refused.
	InUse bool
	// LateCallers are those that the delete would stop.
	LateCallers []caller
}

func (v *visit) showDelete() error { return v.askToDelete(false) }

// readDelete refuses a designer if there are requests, which only an admin may delete, and can count.
func (v *visit) readDelete() (p deletePage, err error) {
	number, err := v.number("version")
	if err != nil {
		return p, err
	}
	p.Version, err = v.session.Definition(v.ctx, v.id(), api.Selector(v.text("version")))
	if err != nil {
		return p, err
	}
	if err := v.session.MayDeleteDefinition(v.ctx, v.id(), number); err != nil {
		return p, err
	}
	published, err := v.publishedVersion(v.id())
	if err != nil {
		return p, err
	}
	p.Whole = number == 0
	p.Offline = p.Version.IsPublished || p.Whole && published.IsPublished
	if p.Whole || p.Offline {
		p.LateCallers, err = v.lateCallers(v.id())
	}
	return p, err
}

func (v *visit) askToDelete(inUse bool) error {
	p, err := v.readDelete()
	if err != nil {
		return err
	}
	p.frame, p.InUse = frame{template: "delete_definition", Section: "/definitions"}, inUse
	p.Title = v.t("Delete “%s”?", titleOf(p.Version))
	query := api.InstanceQuery{DefinitionID: v.id(), Paging: api.Paging{Limit: 1}, Search: api.Search{Total: true}}
	if !p.Whole {
		p.Title = v.t("Delete version %d of “%s”?", p.Version.Version, titleOf(p.Version))
		query.VersionID = p.Version.VersionID
	}
	for _, status := range []api.Status{"", api.StatusPending, api.StatusRunning, api.StatusSuspended, api.StatusFaulted} {
		query.Status = status
		found, err := v.session.Instances(v.ctx, query)
		if err != nil {
			return err
		}
		if status == "" {
			p.Requests = *found.Total
		} else {
			p.Unfinished += *found.Total
		}
	}
	return v.show(p)
}

func (v *visit) deleteDefinition() error {
	p, err := v.readDelete()
	if err != nil {
		return err
	}
	target := api.DeleteDefinition{DefinitionID: v.id(), Force: v.form.Has("force")}
	if !p.Whole {
		target.Version = p.Version.Version
	}
	if p.Offline && v.form.Get("offline") == strconv.FormatBool(false) {
		v.refuse(api.Stale.Errorf(""))
		v.alert.Detail = v.t("It has been published since, so nothing was deleted.")
		return v.showDelete()
	}
	if err := v.session.DeleteDefinition(v.ctx, target); err != nil {
		return v.askToDelete(v.refuse(err).Code == api.InUse)
	}
	if _, err := v.session.Definition(v.ctx, v.id(), api.Latest); errors.Is(err, api.NotFound) {
		return v.redirect("/definitions", phrase("Deleted."))
	}
	return v.redirect(path("definitions", v.id()), phrase("Deleted."))
}
