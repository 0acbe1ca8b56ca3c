package executor

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/flowledger/flowledger/aggregates/definition"
	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/repository"
	"github.com/flowledger/flowledger/model"
)

// BindingOf is what an instance keeps of its version.
func BindingOf(version *definition.Version) events.Binding {
	return events.Binding{VersionID: version.ID, Version: version.Number, Model: version.Model}
}

// DecideCreate makes an instance of a version, whether a person, a trigger or a call asks.
func (e Executor) DecideCreate(
	ctx context.Context, state *instance.State, version *definition.Version, create instance.Create, now time.Time,
) ([]events.Fact, *instance.State, error) {
	g, err := e.Store.Graph(ctx, e.Caller.Tenant, version.Model)
	if err != nil {
		return nil, nil, err
	}
	create.Origin.Binding = BindingOf(version)
	create.Unnamed = create.Origin.Name == ""
	create.Origin.Name = cmp.Or(create.Origin.Name, version.Name, create.Origin.DefinitionID)
	if err := e.Environment.PrepareStart(ctx, g, &create); err != nil {
		return nil, nil, err
	}
	return e.decideAndAttach(ctx, state, create, e.Environment.Env(ctx, g, now))
}

// TriggeredStart is an instance that a trigger is to start.
type TriggeredStart struct {
	ID          string
	Idempotency repository.Idempotency
	Origin      events.Origin
	// Matches picks the trigger, and Due is its time if it is a timed one.
	Matches func(model.Trigger) bool
	Due     time.Time
}

// StartTriggered starts an instance if the published version has a trigger that matches, whatever the views say.
func (e Executor) StartTriggered(ctx context.Context, start TriggeredStart) (Result, error) {
	decide := func(state *instance.State, now time.Time) ([]events.Fact, *instance.State, error) {
		of, err := e.Store.Definitions.State(ctx, e.Caller, start.Origin.DefinitionID)
		if err != nil {
			return nil, nil, err
		}
		version := of.Published()
		if version == nil || of.Suspended {
			return nil, nil, nil
		}
		g, err := e.Store.Graph(ctx, e.Caller.Tenant, version.Model)
		if err != nil {
			return nil, nil, err
		}
		i := slices.IndexFunc(g.Model.Triggers, start.Matches)
		if i < 0 {
			return nil, nil, nil
		}
		origin := start.Origin
		origin.Trigger = &events.Trigger{Trigger: g.Model.Triggers[i], Due: start.Due}
		return e.DecideCreate(ctx, state, version, instance.Create{Origin: origin}, now)
	}
	change := repository.Change[*instance.State]{ID: start.ID, Idempotency: start.Idempotency, Decide: decide}
	return e.Change(ctx, change)
}
