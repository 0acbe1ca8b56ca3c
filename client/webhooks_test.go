package client_test

import (
	"testing"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/testsupport/enginetest"
)

func webhooks(t *testing.T, s *site) {
	const id = "ERP 系统?"
	ctx, hook := t.Context(), enginetest.NewHook(t)
	put := api.PutWebhook{URL: hook.URL, DefinitionIDs: []string{"told"}, IfMatch: "0"}
	made := must(s.root.PutWebhook(ctx, id, put))(t)
	_, err := s.root.PutWebhook(ctx, id, put)
	same(t, api.CodeOf(err), api.Stale)
	same(t, made.Secret[:6], "whsec_")
	made.Secret = ""
	same(t, must(s.root.Webhook(ctx, id))(t), made)
	same(t, must(s.root.Webhooks(ctx, api.Paging{}))(t).Items, []api.Webhook{made})
	same(t, must(s.root.TestWebhook(ctx, id))(t).OK, true)

	s.deploy(t, "told", review)
	sent := enginetest.AwaitWebhook(t, s.root, id, enginetest.Exactly(1, api.DeliveryDelivered))[0]
	same(t, len(must(s.root.WebhookDeliveries(ctx, id, api.DeliveryQuery{Status: api.DeliveryFailed}))(t).Items), 0)
	must(s.root.RetryWebhookDelivery(ctx, id, sent.ID))(t)
	same(t, hook.Await(3)[2].ID, sent.ID)
	must(0, s.root.DeleteWebhook(ctx, id))(t)
}
