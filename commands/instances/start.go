package instances

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/flowledger/flowledger/aggregates/definition"
	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/events/request"
	"github.com/flowledger/flowledger/internal/core/input"
	"github.com/flowledger/flowledger/internal/core/repository"
)

// StartInstance creates an instance and runs it up to its first wait.
func (h Handler) StartInstance(ctx context.Context, start api.StartInstance) (api.Instance, error) {
	if err := h.Caller.Require(api.RoleUser, "start requests"); err != nil {
		return api.Instance{}, err
	}
	if len(start.At) > 0 {
		if err := h.Caller.Require(api.RoleAdmin, "start requests in the middle"); err != nil {
			return api.Instance{}, err
		}
	}
	if err := checkStart(start); err != nil {
		return api.Instance{}, err
	}
	variables, err := values.Normalize(start.Variables)
	if err != nil {
		return api.Instance{}, err
	}
	idempotency, err := repository.IdempotencyOf(ctx, request.Start{
		DefinitionID: start.DefinitionID, VersionID: start.VersionID, ID: start.ID, Name: start.Name,
		BusinessKey: start.BusinessKey, Variables: variables, Choices: events.Choices(start.Choices), Start: start.Start,
		At: start.At,
	})
	if err != nil {
		return api.Instance{}, err
	}
	if err := h.awaitRoom(ctx); err != nil {
		return api.Instance{}, err
	}
	create := instance.Create{
		Origin: events.Origin{
			DefinitionID: cmp.Or(start.DefinitionID, definition.DefinitionOf(start.VersionID)),
			Name:         start.Name, BusinessKey: start.BusinessKey, Starter: h.Caller.ID, Variables: variables,
		},
		Choices: cloneChoices(start.Choices), Pending: start.Start != nil && !*start.Start, At: slices.Clone(start.At),
	}
	change := repository.Change[*instance.State]{ID: start.ID, Idempotency: idempotency}
	switch {
	case start.ID != "":
	case idempotency.Key != "":
		change.ID = instance.DerivedID(instance.ByKey, h.Caller.ID, idempotency.Key)
	default:
		change.ID, change.IsNew = repository.NewID(), true
	}
	change.Decide = func(state *instance.State, now time.Time) ([]events.Fact, *instance.State, error) {
		version, err := h.versionToStart(ctx, create.Origin.DefinitionID, start.VersionID)
		if err != nil {
			return nil, nil, err
		}
		return h.Executor.DecideCreate(ctx, state, version, create, now)
	}
	result, err := h.Executor.Change(ctx, change)
	if err != nil {
		return api.Instance{}, err
	}
	return h.Executor.Answer(ctx, result)
}

// awaitRoom holds new instances back while the read models are far behind.
func (h Handler) awaitRoom(ctx context.Context) error {
	if h.Views.ApplyBackPressure(ctx) != nil {
		return api.TooManyRequests.Errorf(
			"the read models have fallen behind, so new instances have to wait; try again shortly")
	}
	return nil
}

func checkStart(start api.StartInstance) error {
	namesBoth := start.DefinitionID != "" && start.VersionID != ""
	switch {
	case start.DefinitionID == "" && start.VersionID == "":
		return api.InvalidRequest.Errorf("give a definitionId or a versionId")
	case namesBoth && definition.DefinitionOf(start.VersionID) != start.DefinitionID:
		return api.InvalidRequest.Errorf("version %q is not one of definition %q; give only one of the two",
			start.VersionID, start.DefinitionID)
	case len(start.At) > 0 && start.Start != nil && !*start.Start:
		return api.InvalidRequest.Errorf("a pending instance stands at no node; leave out at, or start it now")
	case start.ID != "":
		if err := checkChosenID(start.ID); err != nil {
			return err
		}
	}
	return checkLabels(start.Name, start.BusinessKey)
}

func checkChosenID(id string) error {
	if instance.IsDerived(id) {
		return api.InvalidRequest.Errorf("ids of the form of %q are kept for the engine; choose another", id)
	}
	return values.CheckID("the instance's id", id)
}

func checkLabels(name, businessKey string) error {
	return cmp.Or(input.CheckName("the name", name), input.CheckName("the business key", businessKey))
}

// versionToStart is the published version, which must be the one that the caller named, if they named one.
func (h Handler) versionToStart(ctx context.Context, definitionID, versionID string) (*definition.Version, error) {
	state, err := h.Store.Definitions.State(ctx, h.Caller, definitionID)
	if err != nil {
		return nil, err
	}
	if versionID == "" {
		return state.Startable(nil)
	}
	named, err := state.Identified(versionID)
	if err != nil {
		return nil, err
	}
	return state.Startable(named)
}

// cloneChoices keeps a caller's maps out of the state.
func cloneChoices(choices api.Choices) api.Choices {
	choices.Executors = maps.Clone(choices.Executors)
	choices.Deadlines, choices.Counts = maps.Clone(choices.Deadlines), maps.Clone(choices.Counts)
	for node, people := range choices.Executors {
		choices.Executors[node] = slices.Clone(people)
	}
	return choices
}
