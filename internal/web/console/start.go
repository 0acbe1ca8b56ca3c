package console

import (
	"cmp"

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
	Version         api.Version
	Fields, Choices []control
	Diagram         drawing
}

func (v *visit) showStart() error {
	version, err := v.session.Definition(v.ctx, v.id(), api.Published)
	if err != nil {
		return err
	}
	return v.showStartForm(version, nil)
}

func (v *visit) showStartForm(version api.Version, needs []api.Need) error {
	m := version.Model
	return v.show(startPage{
		frame: frame{template: "start", Title: titleOf(version), Section: "/start"}, Version: version,
		Fields: v.controlsOf(m.Inputs, m.Variables), Choices: v.askFor(needs, m), Diagram: draw(m, nil),
	})
}

func (v *visit) start() error {
	version, err := v.session.Definition(v.ctx, v.id(), api.Published)
	if err != nil {
		return err
	}
	m := version.Model
	request := api.StartInstance{
		DefinitionID: v.id(), Name: v.text("title"), BusinessKey: v.text("key"),
		Variables: v.readVariables(m.Inputs, nil), Choices: v.readChoices(m),
	}
	var started api.Instance
	err = v.checkFaults()
	if err == nil {
		started, err = v.session.StartInstance(v.idempotent(), request)
	}
	if err == nil {
		return v.redirect(path("requests", started.ID), phrase("Your request is on its way."))
	}
	refusal := v.refuse(err)
	v.blameField(refusal, m.Inputs)
	v.blameChoices(refusal)
	if refusal.Code == api.ChoicesRequired {
		return v.showStartForm(version, refusal.Needs)
	}
	return v.showStartForm(version, v.needsAsked(m))
}

// needsAsked are those that the posted form had, so that a fault elsewhere loses no choice. Their bounds come with
// the next refusal.
func (v *visit) needsAsked(m *model.Model) (needs []api.Need) {
	for node := range m.AllNodes() {
		for _, kind := range []api.NeedKind{api.NeedExecutors, api.NeedDeadline, api.NeedCount} {
			if v.chosen("asked", choiceName(kind, node.ID)) {
				needs = append(needs, api.Need{Kind: kind, Node: node.ID})
			}
		}
	}
	return needs
}

func titleOf(version api.Version) string { return cmp.Or(version.Name, version.DefinitionID) }
