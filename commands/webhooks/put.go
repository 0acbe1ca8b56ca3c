package webhooks

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"net/url"

	"github.com/flowledger/flowledger/aggregates/webhooks"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	read "github.com/flowledger/flowledger/queries/webhooks"
)

// PutWebhook creates or replaces a webhook. What is pending is tried at once, in case the change has mended it.
func (h Handler) PutWebhook(ctx context.Context, id string, put api.PutWebhook) (api.Webhook, error) {
	if err := h.Caller.Require(api.RoleAdmin, "see or change webhooks"); err != nil {
		return api.Webhook{}, err
	}
	saved, err := webhooks.Check(id, put)
	if err != nil {
		return api.Webhook{}, err
	}
	if err := h.Store.Outbound.CheckURL(put.URL); err != nil {
		return api.Webhook{}, err
	}
	address, err := url.Parse(put.URL)
	if err != nil {
		return api.Webhook{}, err
	}
	saved.Origin = address.Scheme + "://" + address.Host

	var madeSecret string
	save := func(state *webhooks.State) (facts []events.Fact, err error) {
		madeSecret, err = h.seal(&saved, put, state)
		if err != nil {
			return nil, err
		}
		return state.Save(saved, put.IfMatch)
	}
	result, err := h.Store.Webhooks.Record(ctx, h.Caller, webhooks.StreamID, save)
	if err != nil {
		return api.Webhook{}, err
	}
	found, err := result.State.Find(id)
	if err != nil {
		return api.Webhook{}, err
	}
	// The webhook is saved, and this is the one answer with its secret, so nothing from here on may refuse.
	shown, _ := read.Present(ctx, h.Reads, found)
	shown.Secret = madeSecret
	if result.TookEffect() && shown.Deliveries.Pending > 0 {
		_ = h.Outbox.RetryPending(ctx, h.Caller, webhooks.Queue(found.WebhookSaved))
	}
	return shown, nil
}

// seal sets a webhook's URL and secret. What has not changed keeps its sealed text, so that saving the same writes
// nothing. It gives the secret if it has made one, as it also does in place of one that this server cannot open.
func (h Handler) seal(saved *events.WebhookSaved, put api.PutWebhook, state *webhooks.State) (made string, err error) {
	key, stream := h.Store.Secrets, webhooks.Stream(h.Caller.Tenant)
	saved.URL, saved.Secret = "", ""
	current, missing := state.Find(saved.ID)
	if missing == nil {
		saved.URL, saved.Secret = current.URL, current.Secret
	}
	address, err := key.Open(stream, saved.URL)
	if err != nil || address != put.URL {
		saved.URL, err = key.Seal(stream, put.URL)
		if err != nil {
			return "", err
		}
	}
	_, err = key.Open(stream, saved.Secret)
	if err != nil || put.NewSecret {
		made = newSecret()
		saved.Secret, err = key.Seal(stream, made)
	}
	return made, err
}

func newSecret() string {
	random := make([]byte, 32)
	_, _ = rand.Read(random) // It never fails.
	return webhooks.SecretPrefix + base64.StdEncoding.EncodeToString(random)
}
