package console

import (
	"cmp"
	"maps"
	"slices"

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
	// Again is set if the form began as a copy of an earlier request.
	Again *askedAgain
}

// readStart gives the published version, and its form as it has been filled in.
func (v *visit) readStart() (p startPage, err error) {
	p.Version, err = v.session.Definition(v.ctx, v.id(), api.Published)
	if err != nil {
		return p, err
	}
	m := p.Version.Model
	standing := m.Variables
	if earlier := v.request.URL.Query().Get("again"); earlier != "" {
		p.Again, err = v.askAgain(earlier, p.Version)
		if err != nil {
			return p, err
		}
		standing = p.Again.values
	}
	if !v.posted() {
		v.writeFields(variablePrefix, m.Inputs, standing)
	}
	filled := v.fillIn(variablePrefix, "", m.Inputs, m.Variables)
	maps.DeleteFunc(filled.variables, func(_ string, value any) bool { return value == nil })
	ask := func(variables model.Variables, choices api.Choices) (api.Preview, error) {
		return v.session.PreviewStart(v.ctx, api.PreviewStart{DefinitionID: v.id(), Variables: variables, Choices: choices})
	}
	p.outlook = v.lookAhead(filled, m, ask)
	return p, nil
}

func (v *visit) showStart() error {
	p, err := v.readStart()
	if err != nil {
		return err
	}
	// Who may start can depend on what is filled in, and then the form is worth showing.
	dependsOnForm := slices.ContainsFunc(p.Version.Model.Starters,
		func(rule model.Rule) bool {
			return rule.When != "" || rule.Expression != "" || rule.GroupExpression != ""
		})
	switch code := api.CodeOf(p.refusal); {
	case code == api.Suspended, code == api.NotStartable, code == api.Forbidden && !dependsOnForm:
		return p.refusal
	}
	return v.showStartForm(p)
}

func (v *visit) showStartForm(p startPage) error {
	p.frame, p.Diagram = frame{
		template: "start",
		Title:    titleOf(p.Version),
		Section:  "/start",
	}, v.draw(p.Version.Model, nil)
	return v.show(p)
}

func (v *visit) previewStart() error {
	p, err := v.readStart()
	if err != nil {
		return err
	}
	return v.sendOutlook(p.outlook)
}

func (v *visit) start() error {
	if v.changesRows() {
		return v.showStart()
	}
	ctx := v.idempotent()
	p, err := v.readStart()
	if err != nil {
		return err
	}
	var started api.Instance
	err = v.checkReadable(p.outlook)
	if err == nil {
		started, err = v.session.StartInstance(ctx, api.StartInstance{
			DefinitionID: v.id(), Name: v.text("title"), BusinessKey: v.text("key"),
			Variables: p.variables, Choices: p.choices,
		})
	}
	if err != nil {
		p.outlook = v.blameForm(p.outlook, p.Version.Model, v.refuse(err))
		return v.showStartForm(p)
	}
	return v.redirect(path("requests", started.ID), phrase("Your request is on its way."))
}

func titleOf(version api.Version) string { return cmp.Or(version.Name, version.DefinitionID) }
