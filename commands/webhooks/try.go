package webhooks

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/webhooks"
	"github.com/flowledger/flowledger/api"
	read "github.com/flowledger/flowledger/queries/webhooks"
)

// TestWebhook sends a made-up notice. It is no delivery: it is not repeated or listed.
func (h Handler) TestWebhook(ctx context.Context, id string) (api.WebhookTest, error) {
	found, err := read.Find(ctx, h.Reads, id)
	if err != nil {
		return api.WebhookTest{}, err
	}
	sample := webhooks.Sample(found.WebhookSaved, h.Caller.ID, h.Store.Now())
	return h.Try(ctx, h.Caller.Tenant, found.WebhookSaved, sample), nil
}
