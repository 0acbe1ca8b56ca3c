package httpapi

import (
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/web/httpapi/wire"
)

func listRoutes() []*route {
	return tagged("Lists and reports",
		plain("GET /v1/inbox/counts", "getInboxCounts", "Count the caller's open items", api.Service.InboxCounts),
		command("POST /v1/bulk/work-items/finish", "bulkFinish", "Approve or reject many items, each apart", finishMany),
		query("GET /v1/exports/instances", "exportInstances", "Download instances as CSV or XLSX",
			exportInstances).gives(wire.CSV),
		query("GET /v1/reports/{id}", "getReport", "Count and sum a definition's instances", getReport),
		withID("GET /v1/definitions/{id}/access", "getAccess", "Read a definition's editors and viewers",
			api.Service.DefinitionAccess),
		withIDAndBody("PUT /v1/definitions/{id}/access", "putAccess", "Replace a definition's editors and viewers",
			api.Service.SetDefinitionAccess),
	)
}

func finishMany(c *call, finish api.FinishMany) (api.Page[api.BulkResult], error) {
	results, err := c.session.FinishMany(c.ctx, finish)
	return pageOf(results), err
}

func getReport(c *call, query api.ReportQuery) (api.Report, error) {
	return c.session.Report(c.ctx, c.id(), query)
}

func exportInstances(c *call, query api.ExportQuery) (written, error) {
	stop, err := c.beginWaiting()
	if err != nil {
		return written{}, err
	}
	defer stop()
	return written{}, c.session.ExportInstances(c.ctx, query, wire.OnFirstWrite(c.stream(), func() {
		c.setHeaders(nil)
		wire.SetExportHeaders(c.writer.Header(), query)
	}))
}
