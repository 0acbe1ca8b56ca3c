package console

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/flowledger/flowledger/aggregates"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

type webhooksPage struct {
	frame
	api.Page[api.Webhook]
}

// Host gives that of a listed webhook.
func (webhooksPage) Host(address string) string { return hostOf(address) }

// hostOf is all of a webhook's address that is shown outside its form, since the rest may be a password.
func hostOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return parsed.Host
}

func (v *visit) showWebhooks() error {
	found, err := v.session.Webhooks(v.ctx, v.paging())
	if err != nil {
		return err
	}
	return v.show(webhooksPage{frame{template: "webhooks", Title: v.t("Webhooks"), Section: "/webhooks"}, found})
}

var noticeNames = map[api.NoticeType]phrase{
	api.NoticeInstanceStarted:     phrase("A request is made"),
	api.NoticeInstanceEnded:       phrase("A request ends"),
	api.NoticeInstanceCommented:   phrase("Someone comments"),
	api.NoticeItemOpened:          phrase("Someone is asked to decide"),
	api.NoticeItemReassigned:      phrase("A step changes hands"),
	api.NoticeItemReminded:        phrase("Someone is reminded"),
	api.NoticeItemOverdue:         phrase("A step becomes overdue"),
	api.NoticeItemClosed:          phrase("A decision is made or no longer needed"),
	api.NoticeIncidentRaised:      phrase("A step fails"),
	api.NoticeDefinitionPublished: phrase("A workflow is published"),
}

// webhookPage shows how a webhook is doing.
type webhookPage struct {
	frame
	api.Webhook
	Host string
	List deliveryList
	// Tested is the outcome of the test that led here, if one did.
	Tested *api.WebhookTest
}

func (v *visit) showWebhook() error { return v.showWebhookWith(v.id(), "", nil) }

// showWebhookWith is also the answer to a form, since neither a secret nor a receiver's words belong in an address.
func (v *visit) showWebhookWith(id, secret string, tested *api.WebhookTest) error {
	found, err := v.session.Webhook(v.ctx, id)
	if err != nil {
		return err
	}
	found.Secret = secret
	if secret != "" || tested != nil {
		v.doneAt(path("webhooks", id))
	}
	deliveries, err := v.session.WebhookDeliveries(v.ctx, id, v.deliveryQuery())
	if err != nil {
		return err
	}
	return v.show(webhookPage{
		frame{template: "webhook", Title: id, Section: "/webhooks"}, found, hostOf(found.URL),
		v.deliveryListOf(path("webhooks", id), deliveries, found.Deliveries), tested,
	})
}

// actOnWebhook tests a webhook, or retries one of its deliveries.
func (v *visit) actOnWebhook() error {
	switch action := v.form.Get("action"); action {
	case "test":
		tested, err := v.session.TestWebhook(v.ctx, v.id())
		if err != nil {
			return err
		}
		return v.showWebhookWith(v.id(), "", &tested)
	case "retry":
		if _, err := v.session.RetryWebhookDelivery(v.ctx, v.id(), v.form.Get("delivery")); err != nil {
			v.refuse(err)
			return v.showWebhook()
		}
		return v.redirect(v.request.URL.RequestURI(), phrase("It is being sent again."))
	default:
		return unknownAction(action)
	}
}

type webhookFormPage struct {
	frame
	// ID is empty for a new webhook.
	ID               string
	Types, NewSecret []option
}

func (v *visit) showWebhookForm() (err error) {
	p := webhookFormPage{
		frame: frame{template: "webhook_form", Title: cmp.Or(v.id(), v.t("New webhook")), Section: "/webhooks"}, ID: v.id(),
		NewSecret: []option{{"true", v.t("Replace it with a new one")}},
	}
	for _, kind := range api.NoticeTypes() {
		p.Types = append(p.Types, option{string(kind), v.t(noticeNames[kind])})
	}
	var saved api.Webhook
	if p.ID != "" {
		saved, err = v.session.Webhook(v.ctx, p.ID)
		if err != nil {
			return err
		}
	}
	if !v.posted() {
		v.form = webhookForm(saved)
	}
	if v.status == api.Stale.Status() && p.ID != "" {
		v.alert.Detail = v.t("Nothing was saved. Saving again replaces their change.")
		v.form.Set("etag", saved.ETag)
	}
	return v.show(p)
}

func webhookForm(saved api.Webhook) url.Values {
	form := url.Values{
		"etag": {saved.ETag}, "url": {saved.URL}, "body": {string(saved.Body)},
		"definitionIds": {strings.Join(saved.DefinitionIDs, "\n")},
	}
	for _, kind := range saved.Types {
		form.Add("types", string(kind))
	}
	return form
}

func (v *visit) saveWebhook() error {
	id := v.id()
	put := api.PutWebhook{
		URL: v.text("url"), Body: model.Expression(v.text("body")), NewSecret: v.chosen("newSecret", "true"),
		IfMatch: cmp.Or(v.form.Get("etag"), aggregates.NoETag),
	}
	for _, kind := range v.form["types"] {
		put.Types = append(put.Types, api.NoticeType(kind))
	}
	workflows, err := v.workflowOptions()
	if err != nil {
		return err
	}
	var known []string
	for _, workflow := range workflows {
		known = append(known, workflow.Value)
	}
	put.DefinitionIDs = v.list("definitionIds", known...)
	if id == "" {
		id = v.newID(func(id string) error {
			_, err := v.session.Webhook(v.ctx, id)
			return err
		})
	}
	var saved api.Webhook
	err = v.checkFaults()
	if err == nil {
		saved, err = v.session.PutWebhook(v.ctx, id, put)
	}
	if err != nil {
		if refusal := v.refuse(err); refusal.Field != "" {
			v.faults[refusal.Field], v.alert.Detail = v.retell(refusal.Detail), ""
		}
		return v.showWebhookForm()
	}
	if saved.Secret != "" {
		return v.showWebhookWith(id, saved.Secret, nil)
	}
	return v.redirect(path("webhooks", id), phrase("Saved."))
}

func (v *visit) deleteWebhook() error {
	if err := v.session.DeleteWebhook(v.ctx, v.id()); err != nil {
		return err
	}
	return v.redirect("/webhooks", phrase("Deleted."))
}
