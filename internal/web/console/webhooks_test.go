package console_test

import (
	"maps"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/internal/testsupport/testservers"
)

func TestAWebhookIsMadeTestedChangedAndDeleted(t *testing.T) {
	t.Parallel()
	o, hook := newOffice(t), enginetest.NewHook(t)
	ada := o.as("ada")
	for _, page := range []string{"/webhooks", "/new-webhook"} {
		o.as("omar").get(page).is(http.StatusForbidden)
	}
	ada.get("/webhooks").is(http.StatusOK, "No webhooks yet")
	ada.post("/new-webhook", form{"id": "<b>", "url": "https://unlisted.example"}).blames("url", "--outbound")
	ada.post("/new-webhook", form{"id": "<b>", "url": hook.URL, "body": "{text: salary}"}).blames("body", "salary")

	made := url.Values{"id": {"<b>"}, "url": {hook.URL + "/password"}, "types": {"item.opened"}, "body": {"{text: type}"}}
	secret := ada.postValues("/new-webhook", made).is(http.StatusOK).lacks("<b>").find(`class="secret">([^<]*)`)
	ada.postValues("/new-webhook", made).blames("id", "exists")
	ada.get("/webhooks").is(http.StatusOK, "<b>").lacks("<b>", "/password")
	page := "/webhooks/%3Cb%3E"
	ada.get(page).is(http.StatusOK, "There are none").lacks(secret[:20], "/password")
	ada.post(page, form{"action": "test"}).is(http.StatusOK, "answered 200", `{"text":"item.opened"}`)
	hook.Answers(http.StatusNotFound)
	ada.post(page, form{"action": "test"}).is(http.StatusOK, "The test failed", "answered 404")

	edit := ada.get(page+"/edit").is(http.StatusOK, `value="item.opened" checked`, "{text: type}", "/password")
	change := form{"etag": edit.find(`name="etag" value="([^"]*)"`), "url": hook.URL, "definitionIds": "a,b\n\n trip "}
	ada.post(page+"/edit", change).leadsTo(page)
	equal(t, "the definitions", strings.Join(must(o.admin.Webhook(t.Context(), "<b>")).DefinitionIDs, "|"), "a|b|trip")
	change["etag"] = ada.post(page+"/edit", change).is(http.StatusPreconditionFailed).find(`name="etag" value="([^"]*)"`)
	change["newSecret"] = "true"
	if ada.post(page+"/edit", change).find(`class="secret">([^<]*)`) == secret {
		t.Error("the secret has stayed")
	}
	ada.post(page+"/delete", nil).leadsTo("/webhooks")
	ada.get(page).is(http.StatusNotFound)
}

func TestADeliveryIsRetriedInTheBrowser(t *testing.T) {
	if testing.Short() {
		t.Skip("starts a browser")
	}
	t.Parallel()
	o, hook := newOffice(t), enginetest.NewHook(t)
	o.givePassword("ada")
	ada := o.newTab(testservers.Chromium(t))
	ada.signIn("ada", password)
	ada.visit("/new-webhook")
	ada.fill("id", "erp")
	ada.fill("url", hook.URL)
	ada.click(`[value="instance.started"]`)
	ada.follow("main button.primary")
	ada.sees(".secret", "whsec_")
	ada.press("test")
	ada.sees(".tested", "answered 200")
	ada.reload()
	equal(t, "the tests sent, after a reload", len(hook.Posts()), 1)
	ada.back()
	ada.sees("h1", "erp")

	o.requestTrip("Oslo")
	enginetest.AwaitWebhook(t, o.admin, "erp", enginetest.Exactly(1, api.DeliveryDelivered))
	ada.follow(`#deliveries a[href$="status=delivered"]`)
	ada.press("retry")
	ada.sees(".notice", "being sent again")
	posts := hook.Await(3)
	equal(t, "the id of the repeat", posts[2].ID, posts[1].ID)
}

// tourOfWebhooks adds a webhook with deliveries of each status.
func (o *office) tourOfWebhooks(pages map[string]string) {
	ctx, hook := o.t.Context(), enginetest.NewHook(o.t)
	hook.Answer(func(post enginetest.Post) int {
		if strings.Contains(string(post.Body), "ended") {
			return http.StatusBadGateway
		}
		return http.StatusOK
	})
	must(o.admin.PutWebhook(ctx, "finance-chat", api.PutWebhook{
		URL: hook.URL + "/robot/send?access_token=secret", DefinitionIDs: []string{"told"},
		Types: []api.NoticeType{api.NoticeDefinitionPublished, api.NoticeInstanceStarted, api.NoticeInstanceEnded},
		Body:  `{text: type == "instance.started" ? data.starter + data.version : type}`,
	}))
	must(o.admin.SaveDraft(ctx, enginetest.DraftOf("told", enginetest.Chain(), true)))
	must(o.admin.StartInstance(ctx, api.StartInstance{DefinitionID: "told"}))
	enginetest.AwaitWebhook(o.t, o.admin, "finance-chat", func(all []api.NoticeDelivery) bool {
		return len(all) == 3 && all[0].LastError != ""
	})
	maps.Copy(pages, map[string]string{
		"webhooks": "/webhooks", "webhook": "/webhooks/finance-chat", "webhook-edit": "/webhooks/finance-chat/edit",
		"new-webhook": "/new-webhook",
	})
}
