package client

import (
	"context"

	"github.com/flowledger/flowledger/api"
)

// PreviewStart implements [api.Service].
func (c *Client) PreviewStart(ctx context.Context, start api.PreviewStart) (api.Preview, error) {
	return post[api.Preview](ctx, c, at("/v1/preview"), start)
}

// PreviewFinish implements [api.Service].
func (c *Client) PreviewFinish(ctx context.Context, id string, finish api.Finish) (api.Preview, error) {
	return post[api.Preview](ctx, c, at("/v1/work-items/%s/preview", id), finish)
}

// PreviewInstance implements [api.Service].
func (c *Client) PreviewInstance(ctx context.Context, id string) (api.Route, error) {
	return get[api.Route](ctx, c, at("/v1/instances/%s/preview", id))
}

// AddComment implements [api.Service].
func (c *Client) AddComment(ctx context.Context, id string, comment api.NewComment) (api.Comment, error) {
	return post[api.Comment](ctx, c, at("/v1/instances/%s/comments", id), comment)
}

// Comments implements [api.Service].
func (c *Client) Comments(ctx context.Context, id string, paging api.Paging) (api.Page[api.Comment], error) {
	return list[api.Comment](ctx, c, at("/v1/instances/%s/comments", id), paging)
}
