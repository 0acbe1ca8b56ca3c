package console

import (
	"errors"
	"strconv"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/design/templates"
	"github.com/flowledger/flowledger/internal/formats/native"
	"github.com/flowledger/flowledger/model"
)

type galleryPage struct {
	frame
	Templates []templates.Template
}

func (v *visit) showGallery() error {
	return v.show(galleryPage{
		frame{template: "gallery", Title: v.t("New workflow"), Section: "/definitions"}, templates.All(v.language),
	})
}

// hasNothingToStart reports whether a designer has come to an installation without any workflow.
func (v *visit) hasNothingToStart() bool {
	if !v.is(api.RoleDesigner) {
		return false
	}
	some, err := v.session.Definitions(v.ctx, api.DefinitionQuery{Paging: api.Paging{Limit: 1}})
	return err == nil && len(some.Items) == 0
}

// firstText is where a new definition begins: a template, or a line from start to end. Its id is one that is free.
func (v *visit) firstText(templateID string) (string, error) {
	m := model.Model{
		ID: "workflow", Name: v.t("New workflow"),
		Nodes: []model.Node{{ID: "start", Type: model.Start}, {ID: "end", Type: model.End}},
		Lines: []model.Line{{From: "start", To: "end"}},
	}
	var source []byte
	if templateID != "" {
		template, err := templates.Find(templateID, v.language)
		if err != nil {
			return "", err
		}
		m, source = *template.Model, template.Source
	}
	for base, number := m.ID, 2; ; number++ {
		_, err := v.session.Definition(v.ctx, m.ID, api.Latest)
		if errors.Is(err, api.NotFound) {
			break
		} else if err != nil {
			return "", err
		}
		m.ID = base + "-" + strconv.Itoa(number)
	}
	source, err := native.Rewrite(source, native.YAML.Format(), &m)
	return string(source), err
}
