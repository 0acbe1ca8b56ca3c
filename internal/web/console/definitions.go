package console

import (
	"cmp"
	"errors"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

type definitionsPage struct {
	frame
	Rows []definitionRow
	Next string
}

type definitionRow struct {
	Latest api.Version
	// Published is a version's number, or zero.
	Published int
}

func (v *visit) showDefinitions() error {
	latest, err := v.session.Definitions(v.ctx, api.DefinitionQuery{Paging: v.paging(), Search: v.text("q")})
	if err != nil {
		return err
	}
	p := definitionsPage{
		frame: frame{template: "definitions", Title: v.t("Workflows"), Section: "/definitions"}, Next: latest.Next,
	}
	for _, version := range latest.Items {
		published := version
		if !version.IsPublished {
			published, err = v.publishedVersion(version.DefinitionID)
			if err != nil {
				return err
			}
		}
		p.Rows = append(p.Rows, definitionRow{version, published.Version})
	}
	return v.show(p)
}

// publishedVersion is the zero Version if none is published.
func (v *visit) publishedVersion(id string) (api.Version, error) {
	version, err := v.session.Definition(v.ctx, id, api.Published)
	if errors.Is(err, api.NotFound) || errors.Is(err, api.NotPublished) {
		return api.Version{}, nil
	}
	return version, err
}

func (v *visit) allVersions(id string) ([]api.Version, error) {
	all, err := readAll(func(paging api.Paging) (api.Page[api.Version], error) {
		return v.session.Versions(v.ctx, id, paging)
	})
	return all.Items, err
}

type registryPage struct {
	frame
	api.Page[api.Activity]
}

// Kind names a field's type.
func (registryPage) Kind(field model.Field) phrase {
	return cmp.Or(kindNames[string(field.Type)], kindNames["any"])
}

func (v *visit) showRegistry() error {
	activities, err := v.session.Activities(v.ctx, v.paging())
	if err != nil {
		return err
	}
	return v.show(registryPage{frame{template: "registry", Title: v.t("Registry"), Section: "/registry"}, activities})
}

// workflowOptions gives every workflow's name by its id.
func (v *visit) workflowOptions() (options []option, err error) {
	all, err := readAll(func(paging api.Paging) (api.Page[api.Version], error) {
		return v.session.Definitions(v.ctx, api.DefinitionQuery{Paging: paging})
	})
	for _, version := range all.Items {
		options = append(options, option{version.DefinitionID, cmp.Or(version.Name, version.DefinitionID)})
	}
	return options, err
}
