package webhook_test

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/engine"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var starts = []api.NoticeType{api.NoticeInstanceStarted}

// open gives a node with the definition "d", and a hook for it to call.
func open(t *testing.T) (Node, *Hook) {
	t.Parallel()
	hook, n := NewHook(t), Open(t, engine.Config{Outbound: Loopback, AdminToken: RootToken})
	n.Deploy("d", Chain(Task("a")))
	return n, hook
}

func isSigned(p Post, secret string) bool {
	digest := hmac.New(sha256.New, Must(base64.StdEncoding.DecodeString(strings.TrimPrefix(secret, "whsec_"))))
	fmt.Fprintf(digest, "%s.%s.%s", p.ID, p.Header.Get("Webhook-Timestamp"), p.Body)
	return p.Header.Get("Webhook-Signature") == "v1,"+base64.StdEncoding.EncodeToString(digest.Sum(nil))
}

func hasFailedOnce(all []api.NoticeDelivery) bool { return len(all) > 0 && all[0].LastError != "" }

func TestASecretSignsAndIsShownOnce(t *testing.T) {
	n, hook := open(t)
	ctx, put := t.Context(), api.PutWebhook{URL: hook.URL + "/robots-password", Types: starts}
	first := Must(n.PutWebhook(ctx, "w", put))
	written := len(n.Feed(api.EventQuery{}))
	Equal(t, Must(n.PutWebhook(ctx, "w", put)), api.Webhook{ID: "w", URL: put.URL, Types: starts, ETag: first.ETag})
	Equal(t, len(n.Feed(api.EventQuery{})), written)
	n.Begin("d")
	Equal(t, isSigned(hook.Await(1)[0], first.Secret), true)

	put.NewSecret = true
	second := Must(n.PutWebhook(ctx, "w", put))
	n.Begin("d")
	Equal(t, []bool{isSigned(hook.Await(2)[1], first.Secret), isSigned(hook.Posts()[1], second.Secret)},
		[]bool{false, true})

	var shown bytes.Buffer
	OK(t, n.Backup(ctx, &shown))
	OK(t, json.NewEncoder(&shown).Encode(n.Feed(api.EventQuery{})))
	for _, secret := range []string{first.Secret[6:], second.Secret[6:], "robots-password"} {
		Equal(t, strings.Contains(shown.String(), secret), false)
	}
}

func TestAWrongWebhookIsRefusedWithItsField(t *testing.T) {
	n, hook := open(t)
	for field, puts := range map[string][]api.PutWebhook{
		"url":   {{}, {URL: "ftp://127.0.0.1"}, {URL: "http://localhost:1"}, {URL: hook.URL + strings.Repeat("/x", 3000)}},
		"types": {{URL: hook.URL, Types: []api.NoticeType{"InstanceStarted"}}},
		"body":  {{URL: hook.URL, Body: "{text: "}, {URL: hook.URL, Body: "{text: variables.pay}"}},
	} {
		for _, put := range puts {
			Equal(t, RefusalOf(t, Failure(n.PutWebhook(t.Context(), "w", put)), api.InvalidRequest).Field, field)
		}
	}
	Refused(t, Failure(n.PutWebhook(t.Context(), "w", api.PutWebhook{URL: hook.URL, IfMatch: "*"})), api.Stale)
	Refused(t, Failure(n.Webhook(t.Context(), "w")), api.NotFound)
	Must(n.PutWebhook(t.Context(), "w", api.PutWebhook{URL: hook.URL, IfMatch: "0"}))
	Refused(t, Failure(n.PutWebhook(t.Context(), "w", api.PutWebhook{URL: hook.URL, IfMatch: "0"})), api.Stale)
	Refused(t, Failure(n.RetryWebhookDelivery(t.Context(), "w", "msg_0")), api.NotFound)
	Refused(t, Failure(n.WebhookDeliveries(t.Context(), "w", api.DeliveryQuery{Status: "lost"})), api.InvalidRequest)
	Refused(t, Failure(n.In("other").Webhook(t.Context(), "w")), api.NotFound)
}

func TestAWebhookHearsOnlyWhatItWantedAtTheTime(t *testing.T) {
	n, hook := open(t)
	ctx, other := t.Context(), n.In("other")
	other.Deploy("d", Chain())
	n.Deploy("e", Chain())
	n.Begin("d")
	Must(n.PutWebhook(ctx, "w", api.PutWebhook{URL: hook.URL, Types: starts, DefinitionIDs: []string{"d"}}))
	other.Begin("d")
	n.Begin("e")
	run := n.Begin("d")
	Must(n.PutWebhook(ctx, "w", api.PutWebhook{URL: hook.URL}))
	Must(n.Rebuild(ctx))
	Must(n.CancelInstance(ctx, run.ID, ""))
	AwaitWebhook(t, n, "w", Exactly(3, api.DeliveryDelivered))
	Equal(t, Pluck(hook.Posts(), func(p Post) string { return p.Data.InstanceID + string(p.Type) + p.Data.Status }),
		[]string{run.ID + "instance.startedrunning", run.ID + "item.closedcancelled", run.ID + "instance.endedcancelled"})
}

func TestASlowReceiverHoldsUpNothingElse(t *testing.T) {
	n, hook := open(t)
	slow, released := NewHook(t), make(chan struct{})
	defer close(released)
	slow.Answer(func(Post) int {
		<-released
		return http.StatusOK
	})
	Must(n.PutWebhook(t.Context(), "slow", api.PutWebhook{URL: slow.URL}))
	Must(n.PutWebhook(t.Context(), "quick", api.PutWebhook{URL: hook.URL}))
	InParallel(t, 50,
		func(int) error { return Failure(n.StartInstance(t.Context(), api.StartInstance{DefinitionID: "d"})) })
	written := len(n.Feed(api.EventQuery{}))
	AwaitWebhook(t, n, "quick", Exactly(100, api.DeliveryDelivered))
	Equal(t, []int{len(slow.Await(16)), len(n.Feed(api.EventQuery{}))}, []int{16, written})
	n.AwaitMetric(`flowledger_delivery_attempts_total{channel="webhook",status="delivered"} 100`)
	n.AwaitMetric(`flowledger_deliveries_pending{channel="webhook"} 100`)
}

func TestAMendedWebhookGetsWhatIsPendingAndADeletedOneNothing(t *testing.T) {
	n, hook := open(t)
	moved := httptest.NewServer(http.RedirectHandler(hook.URL, http.StatusTemporaryRedirect))
	defer moved.Close()
	for _, id := range []string{"mended", "deleted"} {
		Must(n.PutWebhook(t.Context(), id, api.PutWebhook{URL: moved.URL, Types: starts}))
	}
	n.Begin("d")
	pending := AwaitWebhook(t, n, "mended", hasFailedOnce)[0]
	Contains(t, pending.LastError, "307, and redirects are not followed")
	AwaitWebhook(t, n, "deleted", hasFailedOnce)

	OK(t, n.DeleteWebhook(t.Context(), "deleted"))
	again := Must(n.PutWebhook(t.Context(), "deleted", api.PutWebhook{URL: hook.URL}))
	Equal(t, again.Deliveries, api.DeliveryTotal{})
	Must(n.PutWebhook(t.Context(), "mended", api.PutWebhook{URL: hook.URL, Types: starts}))
	AwaitWebhook(t, n, "mended", Exactly(1, api.DeliveryDelivered))
	Equal(t, Pluck(hook.Posts(), func(p Post) string { return p.ID }), []string{pending.ID})
	n.AwaitMetric(`flowledger_deliveries_pending{channel="webhook"} 0`)
}

func TestABodyThatFailsGivesUpAtOnceAndCanBeRetried(t *testing.T) {
	n, hook := open(t)
	put := api.PutWebhook{URL: hook.URL, Types: starts, Body: `{n: 1 + data.starter}`}
	Must(n.PutWebhook(t.Context(), "w", put))
	Contains(t, Must(n.TestWebhook(t.Context(), "w")).Error, "the body cannot be worked out")
	n.Begin("d")
	failed := AwaitWebhook(t, n, "w", Exactly(1, api.DeliveryFailed))[0]

	put.Body = `{text: "<" + type + data.node + ">", people: len(data.userIds)}`
	Must(n.PutWebhook(t.Context(), "w", put))
	Equal(t, Must(n.RetryWebhookDelivery(t.Context(), "w", failed.ID)).Status, api.DeliveryPending)
	const sent = `{"people":0,"text":"<instance.started>"}`
	Equal(t, []string{hook.Await(1)[0].ID, string(hook.Posts()[0].Body)}, []string{failed.ID, sent})
	Equal(t, Must(n.TestWebhook(t.Context(), "w")), api.WebhookTest{OK: true, Status: 200, Sent: sent})
}

func TestAServerSendsOnlyWhatItsListAndItsKeyAllow(t *testing.T) {
	t.Parallel()
	hook, config := NewHook(t), engine.Config{Data: t.TempDir(), Outbound: Loopback}
	put, n := api.PutWebhook{URL: hook.URL + "/path", Types: starts}, Open(t, config)
	n.Deploy("d", Chain())
	Must(n.PutWebhook(t.Context(), "w", put))
	OK(t, n.Close())

	n = Open(t, engine.Config{Data: config.Data})
	n.Begin("d")
	Contains(t, AwaitWebhook(t, n, "w", hasFailedOnce)[0].LastError, "--outbound")
	Contains(t, Must(n.TestWebhook(t.Context(), "w")).Error, "--outbound")
	OK(t, n.Close())

	config.SecretKey = strings.Repeat("another key ", 3)
	n = Open(t, config)
	Contains(t, Must(n.TestWebhook(t.Context(), "w")).Error, "FLOWLEDGER_SECRET_KEY")
	Equal(t, []any{Must(n.Webhook(t.Context(), "w")).URL, len(hook.Posts())}, []any{hook.URL, 0})
	secret := Must(n.PutWebhook(t.Context(), "w", put)).Secret
	Equal(t, isSigned(hook.Await(1)[0], secret), true)
}
