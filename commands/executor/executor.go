// Package executor is how the use cases of every area send a command to an instance, and answer with it.
package executor

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/events/request"
	"github.com/flowledger/flowledger/internal/core/access"
	"github.com/flowledger/flowledger/internal/core/changes"
	"github.com/flowledger/flowledger/internal/core/repository"
	"github.com/flowledger/flowledger/queries/environment"
	"github.com/flowledger/flowledger/queries/visibility"
)

// AtOnce is how many instances one request or effect works on at a time, so that their appends share a sync.
const AtOnce = 32

// Executor acts as one caller.
type Executor struct {
	Caller      *access.Caller
	Store       *repository.Store
	Gate        visibility.Gate
	Environment environment.Source
	Signals     *changes.Signals
	Incidents   *atomic.Uint64
	// Recent is kept only beside a shared log.
	Recent *Recent
}

// Result is an instance after a command.
type Result = repository.Result[*instance.State]

// Execute sends a caller's command. What they asked is remembered with the context's idempotency key, if it has one.
func (e Executor) Execute(
	ctx context.Context, id string, command instance.Command, asked request.Request,
) (Result, error) {
	idempotency, err := repository.IdempotencyOf(ctx, asked)
	if err != nil {
		return Result{}, err
	}
	return e.ExecuteWithKey(ctx, id, command, idempotency)
}

// ExecuteAndAnswer is Execute followed by Answer.
func (e Executor) ExecuteAndAnswer(
	ctx context.Context, id string, command instance.Command, asked request.Request,
) (api.Instance, error) {
	result, err := e.Execute(ctx, id, command, asked)
	if err != nil {
		return api.Instance{}, err
	}
	return e.Answer(ctx, result)
}

// ExecuteIfExists sends a command that is harmless to repeat to an instance that may be gone.
func (e Executor) ExecuteIfExists(ctx context.Context, id string, command instance.Command) error {
	_, err := e.ExecuteWithKey(ctx, id, command, repository.Idempotency{})
	if errors.Is(err, api.NotFound) {
		return nil
	}
	return err
}

// ExecuteWithKey sends a command with a key of the engine's own making, or with none.
func (e Executor) ExecuteWithKey(
	ctx context.Context, id string, command instance.Command, idempotency repository.Idempotency,
) (Result, error) {
	decide := func(state *instance.State, now time.Time) ([]events.Fact, *instance.State, error) {
		return e.Decide(ctx, state, command, now)
	}
	return e.Change(ctx, repository.Change[*instance.State]{ID: id, Idempotency: idempotency, Decide: decide})
}

// Decide gives what a command would do to an instance, and writes nothing to it.
func (e Executor) Decide(
	ctx context.Context, state *instance.State, command instance.Command, now time.Time,
) ([]events.Fact, *instance.State, error) {
	if err := e.checkExists(ctx, state); err != nil {
		return nil, nil, err
	}
	g, err := e.Store.Graph(ctx, e.Caller.Tenant, state.Model)
	if err != nil {
		return nil, nil, err
	}
	if _, leases := command.(instance.ActivateJob); leases && g.Undoes() {
		abandoned, err := e.isAbandoned(ctx, state)
		if abandoned || err != nil {
			return nil, state, err
		}
	}
	env := e.Environment.Env(ctx, g, now)
	if !e.Caller.ReadsAll() {
		env.Caller.Viewer, err = e.Gate.IsViewer(ctx, state.DefinitionID)
		if err != nil {
			return nil, nil, err
		}
	}
	return e.decideAndAttach(ctx, state, command, env)
}

// isAbandoned reports whether a child is about to be cancelled, since its call is over. It must do no more undoable
// work: if it started only just now, its caller has found nothing to wait for, and is undoing older work already.
func (e Executor) isAbandoned(ctx context.Context, state *instance.State) (bool, error) {
	if state.Parent == nil || state.Parent.Detached || state.Ended() {
		return false, nil
	}
	parent, err := e.Store.Instances.State(ctx, e.Caller, state.Parent.InstanceID)
	return err == nil && parent.Waiting(state.Parent.Visit, state.ID) == nil, err
}

// checkExists refuses an instance that does not exist, or that a delete has yet to reach: that of its version, or
// of one of its callers or their versions. Until then only subscribers may change it.
func (e Executor) checkExists(ctx context.Context, state *instance.State) error {
	if !state.Exists() {
		return instance.NotFound(state.ID)
	}
	if e.Caller.ID == instance.SystemActor {
		return nil
	}
	for link := state; ; {
		of, err := e.Store.Definitions.Recall(ctx, e.Caller, link.DefinitionID)
		if err != nil {
			return err
		}
		if link.Deleted || of.WasDeleted(link.Version) {
			return instance.NotFound(state.ID)
		}
		if link.Parent == nil {
			return nil
		}
		link, err = e.Store.Instances.State(ctx, e.Caller, link.Parent.InstanceID)
		if err != nil {
			return err
		}
	}
}

// Change appends what a decision gives. Every write to an instance comes through here.
func (e Executor) Change(ctx context.Context, change repository.Change[*instance.State]) (Result, error) {
	if e.Store.SharedLog {
		e.Recent.add(e.Caller.Tenant, change.ID)
	}
	result, err := e.Store.Instances.Execute(ctx, e.Caller, change)
	for _, fact := range result.Facts {
		if incident, raised := fact.(*events.IncidentRaised); raised {
			e.Incidents.Add(1)
			e.Store.Logger.Warn("an instance has an incident", "tenant", e.Caller.Tenant, "instance", change.ID,
				"definition", result.State.DefinitionID, "node", incident.Node, "message", incident.Message)
		}
	}
	return result, err
}
