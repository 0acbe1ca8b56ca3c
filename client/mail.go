package client

import (
	"context"

	"github.com/flowledger/flowledger/api"
)

// Mail implements [api.Service].
func (c *Client) Mail(ctx context.Context) (api.MailStatus, error) {
	return get[api.MailStatus](ctx, c, at("/v1/mail"))
}

// MailDeliveries implements [api.Service].
func (c *Client) MailDeliveries(ctx context.Context, query api.DeliveryQuery) (api.Page[api.NoticeDelivery], error) {
	return list[api.NoticeDelivery](ctx, c, at("/v1/mail/deliveries"), query)
}

// RetryMailDelivery implements [api.Service].
func (c *Client) RetryMailDelivery(ctx context.Context, id string) (api.NoticeDelivery, error) {
	return act[api.NoticeDelivery](ctx, c, at("/v1/mail/deliveries/%s/retry", id))
}

// TestMail implements [api.Service].
func (c *Client) TestMail(ctx context.Context, test api.TestMail) (api.MailTest, error) {
	return post[api.MailTest](ctx, c, at("/v1/mail/test"), test)
}
