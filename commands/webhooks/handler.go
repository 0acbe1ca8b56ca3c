// Package webhooks makes, tests and deletes webhooks, and retries their deliveries.
package webhooks

import (
	"context"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/access"
	"github.com/flowledger/flowledger/internal/core/outbox"
	"github.com/flowledger/flowledger/internal/core/repository"
	read "github.com/flowledger/flowledger/queries/webhooks"
)

// Handler acts as one caller.
type Handler struct {
	Caller *access.Caller
	Store  *repository.Store
	Reads  read.Handler
	Outbox outbox.Records
	Try    Try
}

// Try sends a notice to a webhook once, and says how that went.
type Try func(ctx context.Context, tenant string, saved *events.WebhookSaved, n api.Notice) api.WebhookTest
