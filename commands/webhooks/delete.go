package webhooks

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/webhooks"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// DeleteWebhook removes a webhook, and then its deliveries. If it is cut short between the two, none is sent either.
func (h Handler) DeleteWebhook(ctx context.Context, id string) error {
	if err := h.Caller.Require(api.RoleAdmin, "see or change webhooks"); err != nil {
		return err
	}
	var deleted webhooks.Webhook
	remove := func(state *webhooks.State) (facts []events.Fact, err error) {
		deleted, err = state.Find(id)
		if err != nil {
			return nil, err
		}
		return []events.Fact{&events.WebhookDeleted{ID: id}}, nil
	}
	if _, err := h.Store.Webhooks.Record(ctx, h.Caller, webhooks.StreamID, remove); err != nil {
		return err
	}
	return h.Outbox.Discard(ctx, h.Caller, webhooks.Queue(deleted.WebhookSaved))
}
