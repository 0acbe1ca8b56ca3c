// Package definitions holds the use cases of definitions and their versions.
package definitions

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/flowledger/flowledger/aggregates/definition"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/base/locks"
	"github.com/flowledger/flowledger/internal/core/access"
	"github.com/flowledger/flowledger/internal/core/repository"
	"github.com/flowledger/flowledger/projections/readmodels"
	"github.com/flowledger/flowledger/queries/validation"
)

// Handler acts as one caller.
type Handler struct {
	Caller     *access.Caller
	Store      *repository.Store
	Views      *readmodels.ReadModels
	Checker    validation.Checker
	Locks      *locks.Table
	Background *sync.WaitGroup
}

type result = repository.Result[*definition.State]

// rule gives the facts of a command. It may be called again after a conflict.
type rule func(state *definition.State, now time.Time) ([]events.Fact, error)

func (h Handler) execute(ctx context.Context, id string, decide rule) (result, error) {
	// The state is left to the repository to work out, since it depends on the events' actor.
	factsOnly := func(state *definition.State, now time.Time) ([]events.Fact, *definition.State, error) {
		facts, err := decide(state, now)
		return facts, nil, err
	}
	return h.Store.Definitions.Execute(ctx, h.Caller, repository.Change[*definition.State]{ID: id, Decide: factsOnly})
}

// executeAlone is execute for a rule that decides by what other definitions call. Such rules take turns within a
// tenant, on all nodes, so that two cannot close a cycle between them, or one delete what another begins to call.
// The rule must read those as the log has them now, by State or Views.Current.
func (h Handler) executeAlone(ctx context.Context, id string, decide rule) (result, error) {
	held, unlock, err := h.Store.Log.Lock(ctx, h.Caller.Tenant+"/references")
	if err != nil {
		return result{}, repository.LogFailure(ctx, err)
	}
	defer unlock()
	done, err := h.execute(held, id, decide)
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		return done, api.Unavailable.Errorf("checking the calls of %q took too long; try again", id)
	}
	return done, err
}

// factsOf runs commands on a definition, all or nothing.
func factsOf(state *definition.State, commands ...definition.Command) ([]events.Fact, error) {
	facts, _, err := definition.Decide(state, commands...)
	return facts, err
}

func newVersionID(definitionID string) string {
	return definition.VersionID(definitionID, strings.ToLower(rand.Text()[:12]))
}
