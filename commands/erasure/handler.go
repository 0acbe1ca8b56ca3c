// Package erasure holds the use cases that erase instances and people, and those that keep them from it.
//
// An erasure is first an event, which hides at once what it covers. The subscriber "erasures" then follows it up and
// destroys the data, so one that a crash cuts short is finished at the next start.
package erasure

import (
	"context"
	"strings"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/commands/executor"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/access"
	"github.com/flowledger/flowledger/internal/core/input"
	"github.com/flowledger/flowledger/internal/core/repository"
	"github.com/flowledger/flowledger/projections/readmodels"
)

// Handler acts as one caller.
type Handler struct {
	Caller   *access.Caller
	Store    *repository.Store
	Views    *readmodels.ReadModels
	Executor executor.Executor
	Await    Await
}

// Await returns once this node has carried out the erasures up to a position.
type Await func(ctx context.Context, position events.Position) error

func (h Handler) admit(action, reason string) error {
	if err := h.Caller.Require(api.RoleAdmin, action); err != nil {
		return err
	}
	if strings.TrimSpace(reason) == "" {
		refusal := api.InvalidRequest.Errorf("give a reason, which auditors will read")
		refusal.Field = "reason"
		return refusal
	}
	return input.CheckName("the reason", reason)
}

// exclusively keeps a tenant's holds and erasures apart, on all nodes, so that none slips past the other.
func (h Handler) exclusively(ctx context.Context, work func(held context.Context) error) error {
	held, unlock, err := h.Store.Log.Lock(ctx, h.Caller.Tenant+"/erasure")
	if err != nil {
		return repository.LogFailure(ctx, err)
	}
	defer unlock()
	err = work(held)
	if err != nil && held.Err() != nil {
		return repository.LogFailure(ctx, err)
	}
	return err
}

// awaitGone waits until the data of the caller's erasures is destroyed.
func (h Handler) awaitGone(ctx context.Context, erased api.Erased) (api.Erased, error) {
	const patience = 25 * time.Second
	waiting, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if h.Await(waiting, h.Caller.Seen.Get()) != nil {
		return api.Erased{}, api.Unavailable.Errorf("the erasure is recorded, and the data goes as soon as all stores " +
			"answer and no rebuild runs; ask again to learn when it has")
	}
	erased.Physical = h.Store.Log.CanDestroy()
	return erased, nil
}
