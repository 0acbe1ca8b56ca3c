// Package jobs holds what workers do: lease jobs, and report on them.
package jobs

import (
	"sync"

	"github.com/flowledger/flowledger/commands/executor"
	"github.com/flowledger/flowledger/internal/core/access"
	"github.com/flowledger/flowledger/internal/core/repository"
	"github.com/flowledger/flowledger/projections/readmodels"
)

// Handler acts as one caller.
type Handler struct {
	Caller   *access.Caller
	Store    *repository.Store
	Views    *readmodels.ReadModels
	Executor executor.Executor
	// Leasing holds the jobs that a request on this node is trying to lease.
	Leasing *sync.Map
}
