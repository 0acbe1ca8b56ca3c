package console

import (
	"cmp"
	"maps"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

type startablePage struct {
	frame
	api.Page[api.Version]
}

func (v *visit) showStartable() error {
	startable, err := v.session.Startable(v.ctx, v.paging())
	if err != nil {
		return err
	}
	for i, listed := range startable.Items {
		// Lists have no models, and a card has the description. One that has just gone does without.
		version, _ := v.session.Version(v.ctx, listed.VersionID)
		startable.Items[i].Model = cmp.Or(version.Model, &model.Model{})
	}
	return v.show(startablePage{frame{template: "startable", Title: v.t("New request"), Section: "/start"}, startable})
}

type startPage struct {
	frame
	outlook
	Version api.Version
	Diagram drawing
}

// readStart gives the published version, and its form as it has been filled in.
func (v *visit) readStart() (api.Version, outlook, error) {
	version, err := v.session.Definition(v.ctx, v.id(), api.Published)
	if err != nil {
		return api.Version{}, outlook{}, err
	}
	m := version.Model
	filled := v.fillIn("", m.Inputs, m.Variables)
	maps.DeleteFunc(filled.variables, func(_ string, value any) bool { return value == nil })
	ask := func(variables model.Variables, choices api.Choices) (api.Preview, error) {
		return v.session.PreviewStart(v.ctx, api.PreviewStart{DefinitionID: v.id(), Variables: variables, Choices: choices})
	}
	return version, v.lookAhead(filled, m, ask), nil
}

func (v *visit) showStart() error {
	version, form, err := v.readStart()
	if err != nil {
		return err
	}
	return v.showStartForm(version, form)
}

func (v *visit) showStartForm(version api.Version, form outlook) error {
	return v.show(startPage{
		frame: frame{template: "start", Title: titleOf(version), Section: "/start"}, outlook: form, Version: version,
		Diagram: draw(version.Model, nil),
	})
}

func (v *visit) previewStart() error {
	_, form, err := v.readStart()
	if err != nil {
		return err
	}
	return v.sendOutlook(form)
}

func (v *visit) start() error {
	if v.changesRows() {
		return v.showStart()
	}
	ctx := v.idempotent()
	version, form, err := v.readStart()
	if err != nil {
		return err
	}
	var started api.Instance
	err = v.checkReadable(form)
	if err == nil {
		started, err = v.session.StartInstance(ctx, api.StartInstance{
			DefinitionID: v.id(), Name: v.text("title"), BusinessKey: v.text("key"),
			Variables: form.variables, Choices: form.choices,
		})
	}
	if err != nil {
		refusal := v.refuse(err)
		return v.showStartForm(version, v.blameForm(form, version.Model, refusal))
	}
	return v.redirect(path("requests", started.ID), phrase("Your request is on its way."))
}

func titleOf(version api.Version) string { return cmp.Or(version.Name, version.DefinitionID) }
