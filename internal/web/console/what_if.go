package console

import (
	"cmp"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

type whatIfPage struct {
	frame
	Latest            api.Version
	Checked, Diverged int
	// Rows are the first of those that diverged.
	Rows []divergence
	// CountsOnly is true for someone who may not read the requests.
	CountsOnly bool
}

type divergence struct {
	api.Divergence
	Request  api.Instance
	Was, Now course
}

// course is where one run of an instance stands.
type course struct {
	Status api.Status
	// Stops have their nodes' names.
	Stops []api.Stop
}

func (v *visit) showWhatIf() error {
	latest, err := v.session.Definition(v.ctx, v.id(), api.Latest)
	if err != nil {
		return err
	}
	report, err := v.session.WhatIfOwn(v.ctx, v.id())
	if err != nil {
		return err
	}
	p := whatIfPage{
		frame: frame{template: "what_if", Title: v.t("What if"), Section: "/definitions"}, Latest: latest,
		Checked: report.Checked, Diverged: len(report.Diverged),
	}
	if len(report.Diverged) > 0 && report.Diverged[0].InstanceID == "" {
		p.CountsOnly = true
		return v.show(p)
	}
	for _, d := range report.Diverged[:min(len(report.Diverged), 100)] {
		// One that has gone since is shown by its id.
		instance, _ := v.session.Instance(v.ctx, d.InstanceID)
		ran, _ := v.modelOf(instance)
		p.Rows = append(p.Rows, divergence{d, instance,
			courseOf(cmp.Or(ran, latest.Model), d.WasStatus, d.Was), courseOf(latest.Model, d.NowStatus, d.Now)})
	}
	return v.show(p)
}

func courseOf(m *model.Model, status api.Status, stops []api.Stop) course {
	c := course{Status: status}
	for _, stop := range stops {
		c.Stops = append(c.Stops, api.Stop{Node: nodeName(m, stop.Node), People: stop.People})
	}
	return c
}
