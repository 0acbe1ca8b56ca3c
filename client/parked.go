package client

import (
	"context"

	"github.com/flowledger/flowledger/api"
)

// Parked implements [api.Service].
func (c *Client) Parked(ctx context.Context, paging api.Paging) (api.Page[api.ParkedWork], error) {
	return list[api.ParkedWork](ctx, c, at("/v1/parked"), paging)
}

// RetryParked implements [api.Service].
func (c *Client) RetryParked(ctx context.Context, id string) (api.ParkedRetries, error) {
	return act[api.ParkedRetries](ctx, c, at("/v1/parked/%s/retry", id))
}

// RetryAllParked implements [api.Service].
func (c *Client) RetryAllParked(ctx context.Context) (api.ParkedRetries, error) {
	return act[api.ParkedRetries](ctx, c, at("/v1/bulk/parked/retry"))
}

// DismissParked implements [api.Service].
func (c *Client) DismissParked(ctx context.Context, id string) error {
	return c.remove(ctx, at("/v1/parked/%s", id))
}
