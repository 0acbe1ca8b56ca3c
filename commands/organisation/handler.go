// Package organisation holds the changes to who stands in for whom, to calendars, and to decision tables.
package organisation

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/directory"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/commands/executor"
	"github.com/flowledger/flowledger/commands/people"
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
	People   people.Handler
	// ReadTable reads the file of a decision table.
	ReadTable values.ReadSheet
}

// checkCanWork refuses an id that is no person's, and someone who could not work.
func (h Handler) checkCanWork(ctx context.Context, what, id string) error {
	if err := directory.CheckPerson(what, id); err != nil {
		return err
	}
	account, err := h.Executor.Environment.Directory(ctx).Account(id)
	if err != nil {
		return err
	}
	return account.CheckCanWork(id, h.Caller.KnownUsers)
}
