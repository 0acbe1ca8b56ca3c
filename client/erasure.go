package client

import (
	"context"
	"io"
	"net/http"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/web/httpapi/wire"
)

// EraseInstance implements [api.Service].
func (c *Client) EraseInstance(ctx context.Context, id string, erase api.Erase) (api.Erased, error) {
	return post[api.Erased](ctx, c, at("/v1/instances/%s/erase", id), erase)
}

// EraseUser implements [api.Service].
func (c *Client) EraseUser(ctx context.Context, id string, erase api.EraseUser) (api.Erased, error) {
	return post[api.Erased](ctx, c, at("/v1/users/%s/erase", id), erase)
}

// PlaceHold implements [api.Service].
func (c *Client) PlaceHold(ctx context.Context, instanceID string, hold api.PlaceHold) (api.Hold, error) {
	return post[api.Hold](ctx, c, at("/v1/instances/%s/hold", instanceID), hold)
}

// LiftHold implements [api.Service].
func (c *Client) LiftHold(ctx context.Context, instanceID string) error {
	return c.remove(ctx, at("/v1/instances/%s/hold", instanceID))
}

// Holds implements [api.Service].
func (c *Client) Holds(ctx context.Context, paging api.Paging) (api.Page[api.Hold], error) {
	return list[api.Hold](ctx, c, at("/v1/holds"), paging)
}

// SetRetention implements [api.Service].
func (c *Client) SetRetention(ctx context.Context, definitionID string, set api.SetRetention) (api.Retention, error) {
	r := withQuery(at("/v1/definitions/%s/retention", definitionID), wire.DryRunQuery{DryRun: set.DryRun})
	return get[api.Retention](ctx, c, withJSON(r, http.MethodPut, set))
}

// Retention implements [api.Service].
func (c *Client) Retention(ctx context.Context, definitionID string) (api.Retention, error) {
	return get[api.Retention](ctx, c, at("/v1/definitions/%s/retention", definitionID))
}

// UserData implements [api.Service]. After an error, what was written is only a part.
func (c *Client) UserData(ctx context.Context, id string, to io.Writer) error {
	return c.copyTo(ctx, at("/v1/users/%s/data", id), to)
}
