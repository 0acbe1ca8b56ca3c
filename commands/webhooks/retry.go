package webhooks

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/webhooks"
	"github.com/flowledger/flowledger/api"
	read "github.com/flowledger/flowledger/queries/webhooks"
)

// RetryWebhookDelivery has one delivery sent again.
func (h Handler) RetryWebhookDelivery(ctx context.Context, id, deliveryID string) (api.NoticeDelivery, error) {
	found, err := read.Find(ctx, h.Reads, id)
	if err != nil {
		return api.NoticeDelivery{}, err
	}
	return h.Outbox.Retry(ctx, h.Caller, webhooks.Queue(found.WebhookSaved), deliveryID)
}
