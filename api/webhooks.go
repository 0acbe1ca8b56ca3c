package api

import (
	"context"
	"time"

	"github.com/flowledger/flowledger/model"
)

type webhooks interface {
	// PutWebhook creates or replaces a webhook, which hears of what happens from then on. Only the answer that makes a
	// secret holds it. It and the calls below are for admins.
	PutWebhook(ctx context.Context, id string, webhook PutWebhook) (Webhook, error)
	// DeleteWebhook removes a webhook with its deliveries, also those that are pending.
	DeleteWebhook(ctx context.Context, id string) error
	// Webhook reads one webhook.
	Webhook(ctx context.Context, id string) (Webhook, error)
	// Webhooks lists them by id.
	Webhooks(ctx context.Context, paging Paging) (Page[Webhook], error)
	// TestWebhook sends a made-up notice, once and now, and says how that went.
	TestWebhook(ctx context.Context, id string) (WebhookTest, error)
	// WebhookDeliveries lists a webhook's latest deliveries, newest first.
	WebhookDeliveries(ctx context.Context, id string, query DeliveryQuery) (Page[NoticeDelivery], error)
	// RetryWebhookDelivery makes a delivery pending and due now, whatever its status. It keeps its id.
	RetryWebhookDelivery(ctx context.Context, id, deliveryID string) (NoticeDelivery, error)
}

// PutWebhook says where to send which notices.
type PutWebhook struct {
	URL string `json:"url"`
	// Types and DefinitionIDs choose the notices. Empty means all.
	Types         []NoticeType `json:"types,omitempty"`
	DefinitionIDs []string     `json:"definitionIds,omitempty"`
	// Body, if set, gives the JSON to send in place of the notice. It sees type, timestamp and data.
	Body model.Expression `json:"body,omitempty"`
	// NewSecret replaces the secret of a webhook that exists.
	NewSecret bool `json:"newSecret,omitempty"`
	// IfMatch, if set, is the ETag that the webhook must have, or "0" if it must not exist.
	IfMatch string `json:"-"`
}

// Webhook is a receiver of notices.
type Webhook struct {
	ID string `json:"id"`
	// URL has only its scheme and host if the server lacks the key that sealed it.
	URL           string           `json:"url"`
	Types         []NoticeType     `json:"types,omitempty"`
	DefinitionIDs []string         `json:"definitionIds,omitempty"`
	Body          model.Expression `json:"body,omitempty"`
	// Secret signs its requests, as Standard Webhooks says.
	Secret     string        `json:"secret,omitempty"`
	ETag       string        `json:"etag"`
	Deliveries DeliveryTotal `json:"deliveries"`
}

// WebhookTest is how a receiver took a made-up notice.
type WebhookTest struct {
	OK bool `json:"ok"`
	// Sent is the body of the request.
	Sent string `json:"sent,omitempty"`
	// Status and Answer, which is the beginning of the body, are the receiver's, if it answered.
	Status int    `json:"status,omitempty"`
	Answer string `json:"answer,omitempty"`
	Error  string `json:"error,omitempty"`
}

// NoticeType says what a notice tells of.
type NoticeType string

// The types of notice.
const (
	NoticeInstanceStarted     NoticeType = "instance.started"
	NoticeInstanceEnded       NoticeType = "instance.ended"
	NoticeInstanceCommented   NoticeType = "instance.commented"
	NoticeItemOpened          NoticeType = "item.opened"
	NoticeItemReassigned      NoticeType = "item.reassigned"
	NoticeItemReminded        NoticeType = "item.reminded"
	NoticeItemOverdue         NoticeType = "item.overdue"
	NoticeItemClosed          NoticeType = "item.closed"
	NoticeIncidentRaised      NoticeType = "incident.raised"
	NoticeDefinitionPublished NoticeType = "definition.published"
)

// NoticeTypes lists them all.
func NoticeTypes() []NoticeType {
	return []NoticeType{
		NoticeInstanceStarted, NoticeInstanceEnded, NoticeInstanceCommented, NoticeItemOpened, NoticeItemReassigned,
		NoticeItemReminded, NoticeItemOverdue, NoticeItemClosed, NoticeIncidentRaised, NoticeDefinitionPublished,
	}
}

// Notice is the body of a webhook's request. It holds no variables.
type Notice struct {
	Type NoticeType `json:"type"`
	// Timestamp is when it happened.
	Timestamp time.Time  `json:"timestamp"`
	Data      NoticeData `json:"data"`
}

// NoticeData is what a notice concerns. What does not apply to its type is empty.
type NoticeData struct {
	InstanceID   string `json:"instanceId,omitempty"`
	DefinitionID string `json:"definitionId"`
	Version      int    `json:"version"`
	BusinessKey  string `json:"businessKey"`
	Starter      string `json:"starter,omitempty"`
	WorkItemID   string `json:"workItemId,omitempty"`
	Node         string `json:"node,omitempty"`
	// UserIDs and GroupIDs are those who may act on the item, or could until it closed.
	UserIDs  []string      `json:"userIds,omitempty"`
	GroupIDs []string      `json:"groupIds,omitempty"`
	Actor    string        `json:"actor,omitempty"`
	Outcome  model.Outcome `json:"outcome,omitempty"`
	// Status is the item's in a notice about one, and otherwise the instance's.
	Status string `json:"status,omitempty"`
}
