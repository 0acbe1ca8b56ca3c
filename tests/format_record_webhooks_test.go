package tests_test

import (
	"github.com/flowledger/flowledger/api"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
)

// recordWebhooks has one webhook that is retried and deleted, and one that stays and never has anything to tell.
func recordWebhooks(n Node) {
	ctx, hook := n.T.Context(), NewHook(n.T)
	Must(n.PutWebhook(ctx, "kept", api.PutWebhook{URL: hook.URL, DefinitionIDs: []string{"none"}, Body: "{text: type}"}))
	Must(n.PutWebhook(ctx, "gone", api.PutWebhook{URL: hook.URL, Types: []api.NoticeType{api.NoticeDefinitionPublished}}))
	n.Deploy("announced", Chain())
	sent := AwaitWebhook(n.T, n, "gone", Exactly(1, api.DeliveryDelivered))
	Must(n.RetryWebhookDelivery(ctx, "gone", sent[0].ID))
	OK(n.T, n.DeleteWebhook(ctx, "gone"))
}
