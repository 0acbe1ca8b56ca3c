package client

import (
	"context"
	"net/http"
	"strconv"

	"github.com/flowledger/flowledger/api"
)

// PutWebhook implements [api.Service].
func (c *Client) PutWebhook(ctx context.Context, id string, webhook api.PutWebhook) (api.Webhook, error) {
	r := withJSON(at("/v1/webhooks/%s", id), http.MethodPut, webhook)
	if webhook.IfMatch != "" {
		r.header.Set("If-Match", strconv.Quote(webhook.IfMatch))
	}
	return get[api.Webhook](ctx, c, r)
}

// DeleteWebhook implements [api.Service].
func (c *Client) DeleteWebhook(ctx context.Context, id string) error {
	return c.remove(ctx, at("/v1/webhooks/%s", id))
}

// Webhook implements [api.Service].
func (c *Client) Webhook(ctx context.Context, id string) (api.Webhook, error) {
	return get[api.Webhook](ctx, c, at("/v1/webhooks/%s", id))
}

// Webhooks implements [api.Service].
func (c *Client) Webhooks(ctx context.Context, paging api.Paging) (api.Page[api.Webhook], error) {
	return list[api.Webhook](ctx, c, at("/v1/webhooks"), paging)
}

// TestWebhook implements [api.Service].
func (c *Client) TestWebhook(ctx context.Context, id string) (api.WebhookTest, error) {
	return act[api.WebhookTest](ctx, c, at("/v1/webhooks/%s/test", id))
}

// WebhookDeliveries implements [api.Service].
func (c *Client) WebhookDeliveries(
	ctx context.Context, id string, query api.DeliveryQuery,
) (api.Page[api.NoticeDelivery], error) {
	return list[api.NoticeDelivery](ctx, c, at("/v1/webhooks/%s/deliveries", id), query)
}

// RetryWebhookDelivery implements [api.Service].
func (c *Client) RetryWebhookDelivery(ctx context.Context, id, deliveryID string) (api.NoticeDelivery, error) {
	return act[api.NoticeDelivery](ctx, c, at("/v1/webhooks/%s/deliveries/%s/retry", id, deliveryID))
}
