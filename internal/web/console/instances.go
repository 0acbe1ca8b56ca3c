package console

import (
	"maps"
	"net/http"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/web/httpapi/wire"
)

// instancesPage is everyone's instances, or the visitor's own requests.
type instancesPage struct {
	frame
	api.Page[api.Instance]
	Bar *filterBar
	// Export is the address of the same list as a file, less its format.
	Export string
}

func (v *visit) instanceFilters(own bool) *filterBar {
	b := v.filters(filterBar{
		Statuses: append(v.statusOptions(), option{undoingFilter, v.t("Being undone")}), Starter: !own, Assignee: true,
		Sorts: []option{{"", v.t("Newest first")}, {"startedAt", v.t("Oldest first")}},
	})
	if own {
		// A request's children are parts of it, and its row says what they wait for.
		b.query.Starter, b.query.Top = v.me.ID, true
	}
	return b
}

func (v *visit) showInstances() error {
	return v.listInstances(frame{template: "instances", Title: v.t("All requests"), Section: "/instances"}, false)
}

func (v *visit) showRequests() error {
	return v.listInstances(frame{template: "requests", Title: v.t("My requests"), Section: "/requests"}, true)
}

func (v *visit) listInstances(f frame, own bool) error {
	p := instancesPage{frame: f, Bar: v.instanceFilters(own)}
	err := v.search(p.Bar, func() (err error) {
		query := p.Bar.query
		query.Paging, query.Total = v.paging(), p.Bar.Filtered()
		p.Page, err = v.session.Instances(v.ctx, query)
		return err
	})
	if err != nil {
		return err
	}
	parameters := maps.Clone(v.form)
	parameters.Del("cursor")
	if own {
		parameters.Set("own", "yes")
	}
	p.Export = "/export?" + parameters.Encode()
	return v.show(p)
}

func (v *visit) exportInstances() error {
	bar := v.instanceFilters(v.text("own") != "")
	if err := v.checkFaults(); err != nil {
		return err
	}
	query, begun := api.ExportQuery{InstanceQuery: bar.query, Format: api.ExportFormat(v.text("format"))}, false
	err := v.session.ExportInstances(v.ctx, query, wire.OnFirstWrite(v.writer, func() {
		begun = true
		wire.SetExportHeaders(v.writer.Header(), query)
	}))
	if err != nil && begun {
		panic(http.ErrAbortHandler) // The browser must not keep a part as if it were the whole.
	}
	return err
}
