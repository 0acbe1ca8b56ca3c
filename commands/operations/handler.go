// Package operations holds what keeps a node well: rebuilding the read models, and looking after parked work.
package operations

import (
	"context"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/access"
	"github.com/flowledger/flowledger/internal/core/repository"
	"github.com/flowledger/flowledger/projections/readmodels"
)

// Handler acts as one caller.
type Handler struct {
	Caller *access.Caller
	Store  *repository.Store
	Views  *readmodels.ReadModels
	Redo   Redo
}

// Redo has a subscriber try a tenant's work once more. Vouched means that an admin has picked this one, and so
// agrees with what it does.
type Redo func(ctx context.Context, tenant string, work events.Work, vouched bool) error
