package client

import (
	"context"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/web/httpapi/wire"
)

// Finish implements [api.Service].
func (c *Client) Finish(ctx context.Context, id string, finish api.Finish) (api.Instance, error) {
	return post[api.Instance](ctx, c, at("/v1/work-items/%s/finish", id), finish)
}

// PreFinish implements [api.Service].
func (c *Client) PreFinish(ctx context.Context, id string, finish api.Finish) ([]api.Need, error) {
	answer, err := post[wire.Needs](ctx, c, at("/v1/work-items/%s/pre-finish", id), finish)
	return answer.Needs, err
}

// Claim implements [api.Service].
func (c *Client) Claim(ctx context.Context, id string) (api.Instance, error) {
	return act[api.Instance](ctx, c, at("/v1/work-items/%s/claim", id))
}

// Release implements [api.Service].
func (c *Client) Release(ctx context.Context, id string) (api.Instance, error) {
	return act[api.Instance](ctx, c, at("/v1/work-items/%s/release", id))
}

// Forward implements [api.Service].
func (c *Client) Forward(ctx context.Context, id string, to api.Handover) (api.Instance, error) {
	return post[api.Instance](ctx, c, at("/v1/work-items/%s/forward", id), to)
}

// AddSigner implements [api.Service].
func (c *Client) AddSigner(ctx context.Context, id, user string) (api.Instance, error) {
	return c.AddSignerWithComment(ctx, id, api.Handover{To: user})
}

// AddSignerWithComment implements [api.Service].
func (c *Client) AddSignerWithComment(ctx context.Context, id string, signer api.Handover) (api.Instance, error) {
	body := wire.AddSigner{User: signer.To, Comment: signer.Comment}
	return post[api.Instance](ctx, c, at("/v1/work-items/%s/add-signer", id), body)
}

// Return implements [api.Service].
func (c *Client) Return(ctx context.Context, id string, to api.Handover) (api.Instance, error) {
	return post[api.Instance](ctx, c, at("/v1/work-items/%s/return", id), to)
}

// WorkItem implements [api.Service].
func (c *Client) WorkItem(ctx context.Context, id string) (api.WorkItem, error) {
	return get[api.WorkItem](ctx, c, at("/v1/work-items/%s", id))
}

// Inbox implements [api.Service].
func (c *Client) Inbox(ctx context.Context, query api.InboxQuery) (api.Page[api.WorkItem], error) {
	return list[api.WorkItem](ctx, c, at("/v1/inbox"), query)
}

// WorkItems implements [api.Service].
func (c *Client) WorkItems(ctx context.Context, query api.WorkItemQuery) (api.Page[api.WorkItem], error) {
	return list[api.WorkItem](ctx, c, at("/v1/work-items"), query)
}
