package console

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/formats/diagram"
	"github.com/flowledger/flowledger/model"
)

type reportsPage struct {
	frame
	Definitions []api.Version
}

func (v *visit) showReports() error {
	all, err := readAll(func(paging api.Paging) (api.Page[api.Version], error) {
		return v.session.Definitions(v.ctx, api.DefinitionQuery{Paging: paging})
	})
	if err != nil {
		return err
	}
	if !v.is(api.RoleAuditor) {
		_, viewed, err := v.session.GrantedDefinitions(v.ctx)
		if err != nil {
			return err
		}
		all.Items = slices.DeleteFunc(all.Items, func(d api.Version) bool { return !slices.Contains(viewed, d.DefinitionID) })
	}
	return v.show(reportsPage{frame{template: "reports", Title: v.t("Reports"), Section: "/reports"}, all.Items})
}

type reportPage struct {
	frame
	Bar                 *filterBar
	Groupings, Summands []option
	// Requests is the address of the list that the report adds up.
	Requests string

	Count          int
	Sum, SumLabel  string
	Months, Groups []chartBar
	// MoreGroups counts those too small to be shown.
	MoreGroups int
	GroupLabel string
	Steps      []stepRow
	Diagram    drawing
}

type stepRow struct {
	api.ReportStep
	Median, P90 string
}

func (v *visit) showReport() error {
	version, err := v.session.Definition(v.ctx, v.id(), api.LatestOrPublished)
	if err != nil {
		return err
	}
	p := reportPage{
		frame: frame{template: "report", Title: titleOf(version), Section: "/reports"},
		Bar:   v.filters(filterBar{definitionID: v.id(), Statuses: v.statusOptions(), Starter: true}),
	}
	v.offerGroupings(&p)
	if err := v.search(p.Bar, func() error { return v.addUp(&p, version.Model) }); err != nil {
		return err
	}
	list := maps.Clone(v.form)
	list.Del("by")
	list.Del("sum")
	list.Set("definition", v.id())
	p.Requests = "/instances?" + list.Encode()
	return v.show(p)
}

// offerGroupings also chooses what the page opens with: by status, and the sum of the first amount.
func (v *visit) offerGroupings(p *reportPage) {
	p.Groupings = []option{{"status", v.t("Status")}, {"starter", v.t("Started by")}, {"department", v.t("Department")}}
	p.Summands = []option{{"", v.t("Nothing")}}
	for _, field := range p.Bar.declared {
		switch field.Type {
		case model.TypeDecimal, model.TypeNumber, model.TypeInteger:
			p.Summands = append(p.Summands, option{field.Name, labelOf(field)})
		case model.TypeChoice, model.TypeBoolean, model.TypeString, model.TypeUser, model.TypeDepartment:
			p.Groupings = append(p.Groupings, option{"var." + field.Name, labelOf(field)})
		}
	}
	if !v.form.Has("sum") && len(p.Summands) > 1 {
		v.form.Set("sum", p.Summands[1].Value)
	}
	v.form.Set("by", cmp.Or(v.text("by"), "status"))
	for _, grouping := range p.Groupings {
		if grouping.Value == v.text("by") {
			p.GroupLabel = grouping.Label
		}
	}
}

func (v *visit) addUp(p *reportPage, m *model.Model) error {
	query := api.ReportQuery{InstanceQuery: p.Bar.query, By: "month", Sum: v.text("sum")}
	monthly, err := v.session.Report(v.ctx, v.id(), query)
	if err != nil {
		return err
	}
	query.By = v.text("by")
	grouped, err := v.session.Report(v.ctx, v.id(), query)
	if err != nil {
		return err
	}
	summed := fieldNamed(p.Bar.declared, query.Sum)
	p.Count, p.SumLabel, p.Sum = grouped.Count, labelOf(summed), writeSum(summed, grouped.Sum)
	p.Months = monthBars(monthly.Groups, summed)
	p.Groups, p.MoreGroups = groupBars(grouped.Groups, summed, func(key any) string { return v.nameGroup(p, key) })
	waiting := map[string]int{}
	for _, step := range grouped.Steps {
		waiting[step.Node] = step.Open
		if findNode(m, step.Node).Type == model.Start {
			step.Name = v.t("Back with the starter")
		}
		p.Steps = append(p.Steps, stepRow{step, v.took(step, step.MedianSeconds), v.took(step, step.P90Seconds)})
	}
	p.Diagram = v.drawMarked(m, diagram.Marks{Waiting: waiting})
	return nil
}

func (v *visit) took(step api.ReportStep, seconds float64) string {
	switch length := time.Duration(seconds * float64(time.Second)); {
	case step.Finished == 0:
		return "–"
	case length < time.Minute:
		return v.t("under a minute")
	default:
		return v.roughly(length)
	}
}

func (v *visit) nameGroup(p *reportPage, key any) string {
	id, _ := key.(string)
	switch by := v.text("by"); {
	case key == nil:
		return v.t("Not given")
	case by == "status":
		return v.statusName(api.Status(id))
	case by == "starter":
		return v.name(id)
	case by == "department":
		return v.showValue(model.Field{Type: model.TypeDepartment}, id)
	default:
		return v.showValue(fieldNamed(p.Bar.declared, strings.TrimPrefix(by, "var.")), key)
	}
}
