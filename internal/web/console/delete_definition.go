package console

import (
	"errors"

	"github.com/flowledger/flowledger/api"
)

type deletePage struct {
	frame
	Version api.Version
	// Whole is true if all versions are to go.
	Whole bool
	// InUse offers to force the delete, once it has been refused.
	InUse bool
	// LateCallers are those that the delete would stop.
	LateCallers []api.Consumer
}

func (v *visit) showDelete() error { return v.askToDelete(false) }

func (v *visit) askToDelete(inUse bool) error {
	version, err := v.session.Definition(v.ctx, v.id(), api.Selector(v.text("version")))
	if err != nil {
		return err
	}
	p := deletePage{
		frame:   frame{template: "delete_definition", Section: "/definitions"},
		Version: version, Whole: v.text("version") == "", InUse: inUse,
	}
	if p.Whole || version.IsPublished {
		p.LateCallers, err = v.lateCallers(v.id())
		if err != nil {
			return err
		}
	}
	p.Title = v.t("Delete version %d of “%s”?", version.Version, titleOf(version))
	if p.Whole {
		p.Title = v.t("Delete “%s”?", titleOf(version))
	}
	return v.show(p)
}

func (v *visit) deleteDefinition() error {
	version, err := v.number("version")
	if err == nil {
		err = v.session.DeleteDefinition(v.ctx,
			api.DeleteDefinition{DefinitionID: v.id(), Version: version, Force: v.form.Has("force")})
	}
	if err != nil {
		return v.askToDelete(v.refuse(err).Code == api.InUse)
	}
	if _, err := v.session.Definition(v.ctx, v.id(), api.Latest); errors.Is(err, api.NotFound) {
		return v.redirect("/definitions", phrase("Deleted."))
	}
	return v.redirect(path("definitions", v.id()), phrase("Deleted."))
}
