// Package organisation is the read model that lists delegations, calendars and decision tables. Decisions read none
// of them from here.
package organisation

import (
	"math"

	"github.com/flowledger/flowledger/aggregates/calendar"
	"github.com/flowledger/flowledger/aggregates/delegations"
	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/projections"
	"github.com/flowledger/flowledger/projections/sorted"
)

// Projection is the read model's rule.
var Projection = projections.Projection{Name: "organisation", Version: 1, Project: projections.EachEvent(project)}

const (
	allDelegations sorted.List = 'd' // tenant: end, id
	delegationsOf  sorted.List = 'p' // tenant, either person: end, id
	allCalendars   sorted.List = 'c' // tenant: id
	allTables      sorted.List = 't' // tenant: id
)

func delegationKey(tenant, id string) string { return projections.Key("d", tenant, id) }
func calendarKey(tenant, id string) string   { return projections.Key("c", tenant, id) }
func tableKey(tenant, id string) string      { return projections.Key("t", tenant, id) }

type delegationRow struct {
	Tenant string
	api.Delegation
}

func (r *delegationRow) Entries(add func(string)) {
	end := sorted.Number(uint64(math.MaxInt64))
	if r.Until != nil {
		end = sorted.Time(*r.Until)
	}
	add(allDelegations.Entry(end+r.ID, r.Tenant))
	add(delegationsOf.Entry(end+r.ID, r.Tenant, r.User))
	add(delegationsOf.Entry(end+r.ID, r.Tenant, r.To))
}

type calendarRow struct {
	Tenant string
	api.Calendar
}

func (r *calendarRow) Entries(add func(string)) { add(allCalendars.Entry(r.ID, r.Tenant)) }

type tableRow struct {
	Tenant string
	api.DecisionTable
}

func (r *tableRow) Entries(add func(string)) { add(allTables.Entry(r.ID, r.Tenant)) }

func project(tx *projections.Transaction, e *events.Event) error {
	tenant, _, id := e.Stream.Parts()
	switch f := e.Fact.(type) {
	case *events.DelegationMade:
		row := &delegationRow{tenant, delegations.Present(id, f)}
		tx.Put(delegationKey(tenant, row.ID), row)
	case *events.DelegationEnded:
		return projections.Delete[delegationRow](tx, delegationKey(tenant, instance.PartID(id, f.Number)))
	case *events.CalendarSaved:
		saved := calendar.State{ID: id, Saved: f, Changes: e.Revision + 1}
		return projections.Replace(tx, calendarKey(tenant, id), &calendarRow{tenant, saved.Present()})
	case *events.CalendarDeleted:
		return projections.Delete[calendarRow](tx, calendarKey(tenant, id))
	case *events.DecisionTableSaved:
		table := api.DecisionTable{ID: id, Columns: f.Columns, Rules: len(f.Rows), UpdatedAt: e.At, UpdatedBy: e.Actor}
		return projections.Replace(tx, tableKey(tenant, id), &tableRow{tenant, table})
	case *events.DecisionTableDeleted:
		return projections.Delete[tableRow](tx, tableKey(tenant, id))
	}
	return nil
}
