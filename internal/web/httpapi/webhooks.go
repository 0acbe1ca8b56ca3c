package httpapi

import (
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/web/httpapi/wire"
)

func webhookRoutes() []*route {
	return tagged("Webhooks",
		command("PUT /v1/webhooks/{id}", "putWebhook", "Create or replace a webhook", putWebhook).reads("If-Match"),
		command("GET /v1/webhooks/{id}", "getWebhook", "Read a webhook", getWebhook),
		removal("DELETE /v1/webhooks/{id}", "deleteWebhook", "Delete a webhook", api.Service.DeleteWebhook),
		list("GET /v1/webhooks", "listWebhooks", "List the webhooks", api.Service.Webhooks),
		withID("POST /v1/webhooks/{id}/test", "testWebhook", "Send a made-up notice now", api.Service.TestWebhook),
		query("GET /v1/webhooks/{id}/deliveries", "listWebhookDeliveries", "List the latest deliveries", webhookDeliveries),
		command("POST /v1/webhooks/{id}/deliveries/{deliveryId}/retry", "retryWebhookDelivery", "Send a delivery again",
			retryWebhookDelivery),
	)
}

// webhookChange lets a webhook that was read be changed and sent back. The id in the URL wins, and only If-Match sets
// a condition.
type webhookChange struct {
	ID         string             `json:"id,omitempty"`
	ETag       string             `json:"etag,omitempty"`
	Deliveries *api.DeliveryTotal `json:"deliveries,omitempty"`
	api.PutWebhook
}

func putWebhook(c *call, change webhookChange) (api.Webhook, error) {
	change.IfMatch = c.ifMatch()
	saved, err := c.session.PutWebhook(c.ctx, c.id(), change.PutWebhook)
	if err != nil {
		return api.Webhook{}, err
	}
	c.setETag(saved.ETag)
	return saved, nil
}

func getWebhook(c *call, _ wire.None) (api.Webhook, error) {
	found, err := c.session.Webhook(c.ctx, c.id())
	if err != nil {
		return api.Webhook{}, err
	}
	c.setETag(found.ETag)
	return found, nil
}

func webhookDeliveries(c *call, query api.DeliveryQuery) (api.Page[api.NoticeDelivery], error) {
	page, err := c.session.WebhookDeliveries(c.ctx, c.id(), query)
	page.Items = orEmpty(page.Items)
	return page, err
}

func retryWebhookDelivery(c *call, _ wire.None) (api.NoticeDelivery, error) {
	return c.session.RetryWebhookDelivery(c.ctx, c.id(), c.request.PathValue("deliveryId"))
}
