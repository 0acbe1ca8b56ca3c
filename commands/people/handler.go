// Package people holds the use cases of users, departments, tokens and signing in.
package people

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/commands/people/passwords"
	"github.com/flowledger/flowledger/internal/base/locks"
	"github.com/flowledger/flowledger/internal/core/access"
	"github.com/flowledger/flowledger/internal/core/repository"
	"github.com/flowledger/flowledger/projections/readmodels"
)

// Handler acts as one caller.
type Handler struct {
	Caller  *access.Caller
	Store   *repository.Store
	Views   *readmodels.ReadModels
	SignIns *passwords.Throttle
	// Locks queues staff lists, which ReadSheet reads.
	Locks     *locks.Table
	ReadSheet values.ReadSheet
}

// lock makes the changes that decide by other users or departments take turns, on all nodes.
func (h Handler) lock(ctx context.Context) (held context.Context, unlock func(), err error) {
	held, unlock, err = h.Store.Log.Lock(ctx, h.Caller.Tenant+"/directory")
	if err != nil {
		return nil, nil, repository.LogFailure(ctx, err)
	}
	return held, unlock, nil
}
