package events

import "github.com/flowledger/flowledger/model"

var webhookFacts = []factType{of[WebhookSaved]().since(2), of[WebhookDeleted]().since(2)}

// WebhookSaved creates or replaces one of a tenant's webhooks.
type WebhookSaved struct {
	ID string `json:"id"`
	// Number counts the tenant's webhooks from 1, and so tells this one from a deleted one of the same id.
	Number int `json:"number"`
	// Origin is the URL's scheme and host.
	Origin string `json:"origin"`
	// URL is sealed like Secret, since that of a chat robot is its password.
	URL           string           `json:"url,omitempty"`
	Secret        string           `json:"secret,omitempty"`
	Types         []string         `json:"types,omitempty"`
	DefinitionIDs []string         `json:"definitionIds,omitempty"`
	Body          model.Expression `json:"body,omitempty"`
}

// Redacted leaves out what is sealed.
func (f WebhookSaved) Redacted() Fact {
	f.URL, f.Secret = "", ""
	return &f
}

// WebhookDeleted removes a webhook.
type WebhookDeleted struct {
	ID string `json:"id"`
}

// The stored names.

func (*WebhookSaved) EventType() string   { return "WebhookSaved" }
func (*WebhookDeleted) EventType() string { return "WebhookDeleted" }
