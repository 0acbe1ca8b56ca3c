package httpapi_test

import (
	"testing"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/testsupport/enginetest"
)

// newWebhook makes a webhook with one delivery.
func (o *office) newWebhook(t *testing.T, id string) []string {
	url := enginetest.NewHook(t).URL
	must(o.admin.PutWebhook(t.Context(), id, api.PutWebhook{URL: url, DefinitionIDs: []string{id + "-told"}}))(t)
	must(o.admin.SaveDraft(t.Context(), enginetest.DraftOf(id+"-told", enginetest.Chain(), true)))(t)
	made := enginetest.AwaitWebhook(t, o.admin, id, func(all []api.NoticeDelivery) bool { return len(all) > 0 })
	return []string{"WEBHOOK", id, "RECEIVER", url, "NOTICE", made[0].ID}
}
