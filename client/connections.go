package client

import (
	"context"
	"net/http"
	"strconv"

	"github.com/flowledger/flowledger/api"
)

// PutConnection implements [api.Service].
func (c *Client) PutConnection(ctx context.Context, id string, connection api.PutConnection) (api.Connection, error) {
	r := withJSON(at("/v1/connections/%s", id), http.MethodPut, connection)
	if connection.IfMatch != "" {
		r.header.Set("If-Match", strconv.Quote(connection.IfMatch))
	}
	return get[api.Connection](ctx, c, r)
}

// DeleteConnection implements [api.Service].
func (c *Client) DeleteConnection(ctx context.Context, id string) error {
	return c.remove(ctx, at("/v1/connections/%s", id))
}

// Connection implements [api.Service].
func (c *Client) Connection(ctx context.Context, id string) (api.Connection, error) {
	return get[api.Connection](ctx, c, at("/v1/connections/%s", id))
}

// Connections implements [api.Service].
func (c *Client) Connections(ctx context.Context, paging api.Paging) (api.Page[api.Connection], error) {
	return list[api.Connection](ctx, c, at("/v1/connections"), paging)
}

// TestConnection implements [api.Service].
func (c *Client) TestConnection(ctx context.Context, id string) (api.ConnectionCall, error) {
	return act[api.ConnectionCall](ctx, c, at("/v1/connections/%s/test", id))
}

// ConnectionCalls implements [api.Service].
func (c *Client) ConnectionCalls(
	ctx context.Context, id string, paging api.Paging,
) (api.Page[api.ConnectionCall], error) {
	return list[api.ConnectionCall](ctx, c, at("/v1/connections/%s/calls", id), paging)
}
