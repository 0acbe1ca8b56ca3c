package client

import (
	"context"
	"io"
	"net/http"

	"github.com/flowledger/flowledger/api"
)

// InboxCounts implements [api.Service].
func (c *Client) InboxCounts(ctx context.Context) (api.InboxCounts, error) {
	return get[api.InboxCounts](ctx, c, at("/v1/inbox/counts"))
}

// FinishMany implements [api.Service].
func (c *Client) FinishMany(ctx context.Context, finish api.FinishMany) ([]api.BulkResult, error) {
	page, err := post[api.Page[api.BulkResult]](ctx, c, at("/v1/bulk/work-items/finish"), finish)
	return page.Items, err
}

// ExportInstances implements [api.Service].
func (c *Client) ExportInstances(ctx context.Context, query api.ExportQuery, to io.Writer) error {
	return c.copyTo(ctx, withQuery(at("/v1/exports/instances"), query), to)
}

// Report implements [api.Service].
func (c *Client) Report(ctx context.Context, definitionID string, query api.ReportQuery) (api.Report, error) {
	return get[api.Report](ctx, c, withQuery(at("/v1/reports/%s", definitionID), query))
}

// DefinitionAccess implements [api.Service].
func (c *Client) DefinitionAccess(ctx context.Context, definitionID string) (api.Access, error) {
	return get[api.Access](ctx, c, at("/v1/definitions/%s/access", definitionID))
}

// SetDefinitionAccess implements [api.Service].
func (c *Client) SetDefinitionAccess(ctx context.Context, definitionID string, access api.Access) (api.Access, error) {
	return get[api.Access](ctx, c, withJSON(at("/v1/definitions/%s/access", definitionID), http.MethodPut, access))
}
