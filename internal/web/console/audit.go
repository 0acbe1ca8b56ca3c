package console

import (
	"errors"
	"fmt"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

type auditPage struct {
	frame
	Rows  []auditRow
	Next  string
	Types []option
}

type auditRow struct {
	api.Event
	// Subject is what the event is about, Name what people call that, and Link its page if it has one.
	Subject, Name, Link string
	Text                string
}

var pagesOfStreams = map[events.Kind]string{
	events.KindInstance: "instances", events.KindDefinition: "definitions", events.KindPackage: "packages",
	events.KindUser: "users",
}

func (v *visit) showAudit() error {
	query := api.EventQuery{
		Paging: v.paging(), Type: v.text("type"), Actor: v.text("actor"), Via: v.text("via"),
		From: v.day("from"), To: v.day("to"),
	}
	if !query.To.IsZero() {
		query.To = query.To.AddDate(0, 0, 1).Add(-time.Microsecond)
	}
	found, err := v.session.LatestEvents(v.ctx, query)
	if refusal, ok := errors.AsType[*api.Error](err); ok && refusal.Field == "type" {
		v.status, v.faults["type"] = refusal.Code.Status(), v.t("There is no such event.")
	} else if err != nil {
		return err
	}
	p := auditPage{
		frame: frame{template: "audit", Title: v.t("Audit"), Section: "/audit"}, Next: found.Next,
		Types: []option{{"", v.t("All")}},
	}
	for _, name := range events.Types() {
		p.Types = append(p.Types, option{name, name})
	}
	for _, event := range found.Items {
		_, kind, id := events.Stream(event.Stream).Parts()
		row := auditRow{Event: event, Subject: string(kind) + "/" + id, Text: shortened(jsonText(event.Data))}
		if section := pagesOfStreams[kind]; section != "" {
			row.Link = path(section, id)
		}
		if kind == events.KindInstance {
			instance, _ := v.session.Instance(v.ctx, id) // A deleted one goes by its id.
			row.Name = instance.Name
		}
		p.Rows = append(p.Rows, row)
	}
	return v.show(p)
}

// shortened keeps a page of stored files from weighing megabytes.
func shortened(text string) string {
	if short := fmt.Sprintf("%.2000s", text); len(short) < len(text) {
		return short + "…"
	}
	return text
}

// day is the start of a date in the visitor's zone, or the zero time.
func (v *visit) day(name string) time.Time {
	day, err := time.ParseInLocation(time.DateOnly, v.text(name), v.zone)
	if err != nil && v.text(name) != "" {
		v.faults[name] = v.t("Enter a date, such as 2030-01-31.")
	}
	return day
}
