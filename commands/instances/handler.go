// Package instances holds the use cases that start, control and delete instances.
package instances

import (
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
}
