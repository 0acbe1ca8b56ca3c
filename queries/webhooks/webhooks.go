// Package webhooks reads webhooks and their deliveries. They are for admins alone, since a URL may be a password.
package webhooks

import (
	"context"
	"slices"
	"strconv"

	"github.com/flowledger/flowledger/aggregates/webhooks"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/core/access"
	"github.com/flowledger/flowledger/internal/core/outbox"
	"github.com/flowledger/flowledger/internal/core/paging"
	"github.com/flowledger/flowledger/internal/core/repository"
)

// Handler answers one caller.
type Handler struct {
	Caller *access.Caller
	Store  *repository.Store
}

// Webhook reads one webhook.
func (h Handler) Webhook(ctx context.Context, id string) (api.Webhook, error) {
	found, err := Find(ctx, h, id)
	if err != nil {
		return api.Webhook{}, err
	}
	return Present(ctx, h, found)
}

// Webhooks lists them by id.
func (h Handler) Webhooks(ctx context.Context, part api.Paging) (api.Page[api.Webhook], error) {
	var page api.Page[api.Webhook]
	state, err := h.read(ctx)
	if err != nil {
		return page, err
	}
	from, limit, err := paging.Numbered(part)
	if err != nil {
		return page, err
	}
	rest := state.All[min(from, len(state.All)):]
	if len(rest) > limit {
		rest, page.Next = rest[:limit], strconv.Itoa(from+limit)
	}
	for _, found := range rest {
		shown, err := Present(ctx, h, found)
		if err != nil {
			return page, err
		}
		page.Items = append(page.Items, shown)
	}
	return page, nil
}

// WebhookDeliveries lists a webhook's latest deliveries.
func (h Handler) WebhookDeliveries(
	ctx context.Context, id string, query api.DeliveryQuery,
) (api.Page[api.NoticeDelivery], error) {
	found, err := Find(ctx, h, id)
	if err != nil {
		return api.Page[api.NoticeDelivery]{}, err
	}
	return outbox.Records{Store: h.Store}.List(ctx, h.Caller, webhooks.Queue(found.WebhookSaved), query)
}

func (h Handler) read(ctx context.Context) (*webhooks.State, error) {
	if err := h.Caller.Require(api.RoleAdmin, "see or change webhooks"); err != nil {
		return nil, err
	}
	return h.Store.Webhooks.State(ctx, h.Caller, webhooks.StreamID)
}

// Find gives a webhook as it is stored, to an admin.
func Find(ctx context.Context, h Handler, id string) (webhooks.Webhook, error) {
	state, err := h.read(ctx)
	if err != nil {
		return webhooks.Webhook{}, err
	}
	return state.Find(id)
}

// Present is a webhook as an admin sees it, without its secret.
func Present(ctx context.Context, h Handler, found webhooks.Webhook) (api.Webhook, error) {
	url, err := h.Store.Secrets.Open(webhooks.Stream(h.Caller.Tenant), found.URL)
	if err != nil {
		url = found.Origin
	}
	shown := api.Webhook{
		ID: found.ID, URL: url, DefinitionIDs: slices.Clone(found.DefinitionIDs), Body: found.Body, ETag: found.ETag,
	}
	for _, kind := range found.Types {
		shown.Types = append(shown.Types, api.NoticeType(kind))
	}
	shown.Deliveries, err = outbox.Records{Store: h.Store}.Total(ctx, h.Caller, webhooks.Queue(found.WebhookSaved))
	return shown, err
}
