package console

import "github.com/flowledger/flowledger/api"

type instancesPage struct {
	frame
	api.Page[api.Instance]
	Definitions, Statuses []option
	Filtered              bool
}

func (v *visit) showInstances() error {
	query := api.InstanceQuery{
		DefinitionID: v.text("definition"), Status: api.Status(v.text("status")),
		Starter: v.text("starter"), BusinessKey: v.text("key"), ParentID: v.text("parent"),
	}
	p := instancesPage{
		frame:    frame{template: "instances", Title: v.t("Instances"), Section: "/instances"},
		Filtered: query != api.InstanceQuery{},
	}
	definitions, err := v.session.Definitions(v.ctx, api.DefinitionQuery{Paging: api.Paging{Limit: 200}})
	if err != nil {
		return err
	}
	query.Paging = v.paging()
	p.Page, err = v.session.Instances(v.ctx, query)
	if err != nil {
		return err
	}
	p.Definitions, p.Statuses = []option{{"", v.t("All")}}, []option{{"", v.t("All")}}
	listed := query.DefinitionID == ""
	for _, version := range definitions.Items {
		p.Definitions, listed = append(p.Definitions, option{version.DefinitionID, titleOf(version)}), listed ||
			version.DefinitionID == query.DefinitionID
	}
	if !listed {
		p.Definitions = append(p.Definitions, option{query.DefinitionID, query.DefinitionID})
	}
	for _, status := range statuses {
		p.Statuses = append(p.Statuses, option{string(status), v.t(stateOf(status).Label)})
	}
	return v.show(p)
}
