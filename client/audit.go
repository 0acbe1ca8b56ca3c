package client

import (
	"context"
	"encoding/json"

	"github.com/flowledger/flowledger/api"
)

// InstanceHistory implements [api.Service].
func (c *Client) InstanceHistory(ctx context.Context, id string, paging api.Paging) (api.Page[api.Event], error) {
	return list[api.Event](ctx, c, at("/v1/instances/%s/history", id), paging)
}

// DefinitionHistory implements [api.Service].
func (c *Client) DefinitionHistory(
	ctx context.Context, definitionID string, paging api.Paging,
) (api.Page[api.Event], error) {
	return list[api.Event](ctx, c, at("/v1/definitions/%s/history", definitionID), paging)
}

// Events implements [api.Service].
func (c *Client) Events(ctx context.Context, query api.EventQuery) (api.Page[api.Event], error) {
	return list[api.Event](ctx, c, at("/v1/events"), query)
}

// WhatIf implements [api.Service].
func (c *Client) WhatIf(ctx context.Context, definitionID string, request api.WhatIf) (api.WhatIfReport, error) {
	return post[api.WhatIfReport](ctx, c, at("/v1/definitions/%s/what-if", definitionID), request)
}

// Health implements [api.Service].
func (c *Client) Health(ctx context.Context) (api.Health, error) {
	return get[api.Health](ctx, c, at("/v1/health"))
}

// Rebuild implements [api.Service].
func (c *Client) Rebuild(ctx context.Context) (api.RebuildReport, error) {
	return act[api.RebuildReport](ctx, c, at("/v1/admin/rebuild"))
}

// Seal implements [api.Service].
func (c *Client) Seal(ctx context.Context) (json.RawMessage, error) {
	return get[json.RawMessage](ctx, c, at("/v1/admin/seal"))
}

// Verify implements [api.Service].
func (c *Client) Verify(ctx context.Context, seal json.RawMessage) (api.Verdict, error) {
	return get[api.Verdict](ctx, c, withFile(at("/v1/admin/verify"), seal))
}
