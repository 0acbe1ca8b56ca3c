package webhooks

import (
	"slices"

	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

const (
	maxDefinitions = 100
	maxURLBytes    = 4 << 10
	maxBodyBytes   = 16 << 10
)

// Check gives what is to be saved of a webhook, but for its address and secret, or says what is wrong with it.
func Check(id string, put api.PutWebhook) (events.WebhookSaved, error) {
	saved := events.WebhookSaved{ID: id, Body: put.Body}
	if err := values.CheckID("a webhook's id", id); err != nil {
		return saved, err
	}
	if len(put.URL) > maxURLBytes {
		return saved, refuse("url", "the URL has %d bytes, and may have %d", len(put.URL), maxURLBytes)
	}
	for _, kind := range put.Types {
		if !slices.Contains(api.NoticeTypes(), kind) {
			return saved, refuse("types", "there is no notice %.60q; choose from %v", kind, api.NoticeTypes())
		}
	}
	for _, kind := range api.NoticeTypes() {
		if slices.Contains(put.Types, kind) {
			saved.Types = append(saved.Types, string(kind))
		}
	}
	saved.DefinitionIDs = slices.Compact(slices.Sorted(slices.Values(put.DefinitionIDs)))
	if len(saved.DefinitionIDs) > maxDefinitions {
		return saved, refuse("definitionIds", "a webhook may name %d definitions; name none to cover all", maxDefinitions)
	}
	for _, definitionID := range saved.DefinitionIDs {
		if err := values.CheckID("a definition's id", definitionID); err != nil {
			return saved, err
		}
	}
	if len(put.Body) > maxBodyBytes {
		return saved, refuse("body", "the body has %d bytes, and may have %d", len(put.Body), maxBodyBytes)
	}
	if put.Body != "" {
		if _, err := CompileBody(put.Body); err != nil {
			return saved, refuse("body", "the body cannot be used: %v", err)
		}
	}
	return saved, nil
}

func refuse(field, format string, args ...any) error {
	refusal := api.InvalidRequest.Errorf(format, args...)
	refusal.Field = field
	return refusal
}
