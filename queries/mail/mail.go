// Package mail shows admins how mail is doing.
package mail

import (
	"context"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/core/access"
	"github.com/flowledger/flowledger/internal/core/outbox"
)

// Queue names the outbox's channel for mail, and each tenant's one queue in it.
const Queue = "mail"

// Handler answers one caller.
type Handler struct {
	Caller *access.Caller
	Outbox outbox.Records
	On     bool
}

// Mail says whether mail is sent, and how much waits or has failed.
func (h Handler) Mail(ctx context.Context) (api.MailStatus, error) {
	if err := h.Caller.Require(api.RoleAdmin, "look after mail"); err != nil {
		return api.MailStatus{}, err
	}
	total, err := h.Outbox.Total(ctx, h.Caller, Queue)
	return api.MailStatus{On: h.On, Deliveries: total}, err
}

// MailDeliveries lists the latest mails.
func (h Handler) MailDeliveries(ctx context.Context, query api.DeliveryQuery) (api.Page[api.NoticeDelivery], error) {
	if err := h.Caller.Require(api.RoleAdmin, "look after mail"); err != nil {
		return api.Page[api.NoticeDelivery]{}, err
	}
	return h.Outbox.List(ctx, h.Caller, Queue, query)
}
