package httpapi

import (
	"slices"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/web/httpapi/wire"
)

func organisationRoutes() []*route {
	return slices.Concat(
		tagged(
			"Away, and gone",
			withBody("POST /v1/delegations", "delegate", "Let someone act for a person who is away",
				api.Service.Delegate).creates(),
			list("GET /v1/delegations", "listDelegations", "List the delegations that have not run out",
				api.Service.Delegations),
			removal("DELETE /v1/delegations/{id}", "deleteDelegation", "End a delegation now", api.Service.DeleteDelegation),
			command("POST /v1/users/{id}/handover", "handOver",
				"Pass a user's open items, reports and departments to a successor", handOver),
		),
		tagged("Calendars",
			command("PUT /v1/calendars/{id}", "putCalendar", "Create or replace a calendar", putCalendar).reads("If-Match"),
			command("GET /v1/calendars/{id}", "getCalendar", "Read a calendar", getCalendar),
			removal("DELETE /v1/calendars/{id}", "deleteCalendar", "Delete a calendar", api.Service.DeleteCalendar),
			list("GET /v1/calendars", "listCalendars", "List the calendars", api.Service.Calendars),
		),
		tagged(
			"Decision tables",
			command("PUT /v1/decisions/{id}", "putDecisionTable", "Create or replace a decision table from CSV or XLSX",
				putDecisionTable),
			withID("GET /v1/decisions/{id}", "getDecisionTable", "Read a decision table", api.Service.DecisionTable),
			removal("DELETE /v1/decisions/{id}", "deleteDecisionTable", "Delete a decision table",
				api.Service.DeleteDecisionTable),
			list("GET /v1/decisions", "listDecisionTables", "List the decision tables", api.Service.DecisionTables),
			withIDAndBody("POST /v1/decisions/{id}/try", "tryDecisionTable", "Ask which rule matches some values",
				api.Service.TryDecisionTable),
		),
	)
}

func handOver(c *call, successor wire.HandOver) (api.HandedOver, error) {
	return c.session.HandOver(c.ctx, c.id(), successor.To)
}

// calendarChange lets a calendar that was read be changed and sent back. The id in the URL wins, and only If-Match sets
// a condition.
type calendarChange struct {
	ID   string `json:"id,omitempty"`
	ETag string `json:"etag,omitempty"`
	api.PutCalendar
}

func putCalendar(c *call, change calendarChange) (api.Calendar, error) {
	change.IfMatch = c.ifMatch()
	saved, err := c.session.PutCalendar(c.ctx, c.id(), change.PutCalendar)
	if err != nil {
		return api.Calendar{}, err
	}
	c.setETag(saved.ETag)
	return saved, nil
}

func getCalendar(c *call, _ wire.None) (api.Calendar, error) {
	found, err := c.session.Calendar(c.ctx, c.id())
	if err != nil {
		return api.Calendar{}, err
	}
	c.setETag(found.ETag)
	return found, nil
}

func putDecisionTable(c *call, file upload) (api.DecisionTable, error) {
	return c.session.PutDecisionTable(c.ctx, c.id(), file)
}
