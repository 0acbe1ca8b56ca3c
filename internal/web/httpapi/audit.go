package httpapi

import (
	"context"
	"strings"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/web/httpapi/wire"
)

func auditRoutes() []*route {
	return tagged("Audit and replay",
		listWithID("GET /v1/instances/{id}/history", "getInstanceHistory", "List an instance's events, oldest first",
			history(api.Service.InstanceHistory)),
		listWithID("GET /v1/definitions/{id}/history", "getDefinitionHistory", "List a definition's events, oldest first",
			history(api.Service.DefinitionHistory)),
		eventsRoute(),
		command("POST /v1/definitions/{id}/what-if", "whatIf",
			"Re-run past instances against the latest version or a file", whatIf),
		plain("GET /v1/health", "getHealth", "Say how far the read models and subscribers are", api.Service.Health),
		plain("POST /v1/admin/rebuild", "rebuild", "Rebuild the read models beside the live ones", api.Service.Rebuild),
		plain("GET /v1/admin/seal", "getSeal", "Make a digest of the whole log so far", api.Service.Seal),
		withBody("POST /v1/admin/verify", "verify", "Check every hash chain, and the seal that is the body, if any",
			api.Service.Verify),
		command("GET /v1/admin/backup", "getBackup", "Download the whole log, one event a line",
			getBackup).gives(wire.JSONLines),
	)
}

// eventsRoute answers with a page, or with a stream if the caller accepts one.
func eventsRoute() *route {
	const pattern, operation, summary = "GET /v1/events", "listEvents", "List the tenant's events, " +
		"or follow them as server-sent events"
	paged := query(pattern, operation, summary, func(c *call, query api.EventQuery) (api.Page[wire.Event], error) {
		events, err := c.session.Events(c.ctx, query)
		return wireEvents(events), err
	}).reads(wire.LastEventID).gives(wire.EventStream)
	servePage, serveStream := paged.serve, query(pattern, operation, summary, followEvents).serve
	paged.serve = func(c *call) error {
		if strings.Contains(c.request.Header.Get("Accept"), wire.EventStream) {
			return serveStream(c)
		}
		return servePage(c)
	}
	return paged
}

type pagedByID[T any] = func(api.Service, context.Context, string, api.Paging) (api.Page[T], error)

func history(read pagedByID[api.Event]) pagedByID[wire.Event] {
	return func(service api.Service, ctx context.Context, id string, paging api.Paging) (api.Page[wire.Event], error) {
		events, err := read(service, ctx, id, paging)
		return wireEvents(events), err
	}
}

func wireEvents(events api.Page[api.Event]) api.Page[wire.Event] {
	converted := api.Page[wire.Event]{Items: make([]wire.Event, len(events.Items)), Next: events.Next}
	for i, event := range events.Items {
		converted.Items[i] = wire.EventOf(event)
	}
	return converted
}

func whatIf(c *call, request api.WhatIf) (api.WhatIfReport, error) {
	report, err := c.session.WhatIf(c.ctx, c.id(), request)
	report.Diverged = orEmpty(report.Diverged)
	return report, err
}

func getBackup(c *call, _ wire.None) (written, error) {
	stop, err := c.beginWaiting()
	if err != nil {
		return written{}, err
	}
	defer stop()
	c.setHeaders([]string{wire.JSONLines})
	return written{}, c.session.Backup(c.ctx, c.stream())
}
