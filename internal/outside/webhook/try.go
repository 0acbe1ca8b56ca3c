package webhook

import (
	"context"
	"crypto/rand"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// Try sends a notice once, past the outbox, and says how that went.
func (c *Channel) Try(ctx context.Context, tenant string, saved *events.WebhookSaved, n api.Notice) api.WebhookTest {
	to, err := c.receiverOf(tenant, saved)
	if err != nil {
		return api.WebhookTest{Error: err.Error()}
	}
	body, err := to.body.Of(&n)
	if err != nil {
		return api.WebhookTest{Error: err.Error()}
	}
	got, err := to.post(ctx, "test_"+rand.Text(), body)
	result := api.WebhookTest{OK: err == nil, Sent: string(body), Status: got.status, Answer: got.text}
	if err != nil {
		result.Error = err.Error()
	}
	return result
}
