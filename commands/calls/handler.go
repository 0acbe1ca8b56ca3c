// Package calls holds what passes between a calling instance and its children. Subscribers send these commands. Each
// looks at the state before it acts, so it is harmless to repeat however late.
package calls

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/commands/executor"
	"github.com/flowledger/flowledger/commands/spawn"
	"github.com/flowledger/flowledger/internal/core/access"
	"github.com/flowledger/flowledger/internal/core/repository"
)

// Handler acts as the system in one tenant.
type Handler struct {
	Caller   *access.Caller
	Store    *repository.Store
	Executor executor.Executor
	Budget   *spawn.Budget
}

func (h Handler) read(ctx context.Context, id string) (*instance.State, error) {
	return h.Store.Instances.State(ctx, h.Caller, id)
}
