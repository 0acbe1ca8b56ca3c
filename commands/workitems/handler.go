// Package workitems holds what people do to their work items. Whether they may is for the instance to decide.
package workitems

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/directory"
	"github.com/flowledger/flowledger/commands/executor"
	"github.com/flowledger/flowledger/internal/core/access"
	"github.com/flowledger/flowledger/internal/core/repository"
)

// Handler acts as one caller.
type Handler struct {
	Caller   *access.Caller
	Store    *repository.Store
	Executor executor.Executor
}

// checkCanAct refuses someone who could never act on an item.
func (h Handler) checkCanAct(ctx context.Context, what, id string) error {
	if err := directory.CheckPerson(what, id); err != nil {
		return err
	}
	account, err := h.Executor.Environment.Directory(ctx).Account(id)
	if err != nil {
		return err
	}
	return account.CheckCanWork(id, h.Caller.KnownUsers)
}
