package commands

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/flowledger/flowledger/aggregates/definition"
	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// StartInstance creates an instance and runs it up to its first wait.
func (s *Session) StartInstance(ctx context.Context, request api.StartInstance) (_ api.Instance, err error) {
	if err := cmp.Or(s.require(api.RoleUser, "start requests"), checkStart(request)); err != nil {
		return api.Instance{}, err
	}
	request.Variables, err = values.Normalize(request.Variables)
	if err != nil {
		return api.Instance{}, err
	}
	c := change[*instance.State]{id: request.ID}
	c.once, err = once(ctx, "start", request)
	if err != nil {
		return api.Instance{}, err
	}
	if c.id == "" && c.once.key != "" {
		c.id = instance.DerivedID(instance.ByKey, s.caller.ID, c.once.key)
	} else if c.id == "" {
		c.id, c.isNew = newID(), true
	}
	if s.engine.ReadModels.AwaitRoom(ctx) != nil {
		return api.Instance{}, api.TooManyRequests.Errorf(
			"the read models have fallen behind, so new instances have to wait; try again shortly",
		)
	}
	c.decide = func(state *instance.State, now time.Time) ([]events.Fact, *instance.State, error) {
		id, version, err := s.versionToStart(ctx, request)
		if err != nil {
			return nil, nil, err
		}
		create := instance.Create{
			Origin: events.Origin{
				DefinitionID: id, Name: request.Name, BusinessKey: request.BusinessKey, Starter: s.caller.ID,
				Variables: request.Variables,
			},
			Choices: cloneChoices(request.Choices), Pending: request.Start != nil && !*request.Start,
		}
		return s.decideCreate(ctx, state, version, create, now)
	}
	done, err := s.engine.instances.execute(ctx, s, c)
	return s.presentAtNextWait(ctx, done.snapshot, err)
}

func checkStart(request api.StartInstance) error {
	switch {
	case request.DefinitionID == "" && request.VersionID == "":
		return api.InvalidRequest.Errorf("give a definitionId or a versionId")
	case request.DefinitionID != "" && request.VersionID != "" && definition.DefinitionOf(request.VersionID) != request.DefinitionID:
		return api.InvalidRequest.Errorf("version %q is not one of definition %q; give only one of the two",
			request.VersionID, request.DefinitionID)
	case request.ID != "" && instance.IsDerived(request.ID):
		return api.InvalidRequest.Errorf("ids of the form of %q are kept for the engine; choose another", request.ID)
	case request.ID != "":
		if err := values.CheckID("the instance's id", request.ID); err != nil {
			return err
		}
	}
	return cmp.Or(checkText("the name", request.Name, maxNameBytes),
		checkText("the business key", request.BusinessKey, maxNameBytes))
}

// cloneChoices keeps a caller's maps out of the state.
func cloneChoices(choices api.Choices) api.Choices {
	choices.Executors, choices.Deadlines, choices.Counts = maps.Clone(
		choices.Executors,
	), maps.Clone(
		choices.Deadlines,
	), maps.Clone(
		choices.Counts,
	)
	for node, people := range choices.Executors {
		choices.Executors[node] = slices.Clone(people)
	}
	return choices
}

func (s *Session) versionToStart(ctx context.Context, request api.StartInstance) (string, *definition.Version, error) {
	id := cmp.Or(request.DefinitionID, definition.DefinitionOf(request.VersionID))
	found, err := s.engine.definitions.read(ctx, s, id)
	if err != nil {
		return id, nil, err
	}
	var version *definition.Version
	if request.VersionID != "" {
		version, err = found.state.Identified(request.VersionID)
		if err != nil {
			return id, nil, err
		}
	}
	version, err = found.state.Startable(version)
	return id, version, err
}

func bindingOf(version *definition.Version) events.Binding {
	return events.Binding{VersionID: version.ID, Version: version.Number, Model: version.Model}
}

// decideCreate makes an instance of a version, whether a person, a trigger or a call asks.
func (s *Session) decideCreate(
	ctx context.Context, state *instance.State, version *definition.Version, create instance.Create, now time.Time,
) ([]events.Fact, *instance.State, error) {
	g, err := s.engine.graph(ctx, s.tenant, version.Model)
	if err != nil {
		return nil, nil, err
	}
	create.Origin.Binding, create.Origin.Name = bindingOf(
		version,
	), cmp.Or(
		create.Origin.Name,
		version.Name,
		create.Origin.DefinitionID,
	)
	if err := s.admitStart(ctx, g, &create); err != nil {
		return nil, nil, err
	}
	return instance.Decide(state, create, s.env(ctx, g, now))
}

// admitStart gives a new instance its package, and for a direct start checks that the package and the model's
// starters allow it.
func (s *Session) admitStart(ctx context.Context, g *graph.Graph, create *instance.Create) error {
	origin := &create.Origin
	direct := origin.Parent == nil && origin.Trigger == nil
	if g.Model.Package != "" && origin.Package == nil {
		found, err := s.engine.packages.read(ctx, s, g.Model.Package)
		if err == nil && direct {
			err = found.state.Admits(origin.DefinitionID)
		}
		if err != nil {
			return err
		}
		origin.Package, create.Seed = found.state.Run()
	}
	if !direct {
		return nil
	}
	allowed, err := instance.MayStart(s.env(ctx, g, time.Time{}), *origin)
	if err == nil && !allowed {
		return api.Forbidden.Errorf("%s is not among those who may start %q", s.caller.ID, origin.DefinitionID)
	}
	return err
}

// StartPending starts an instance that was created without being started, if its definition still allows starts.
func (s *Session) StartPending(ctx context.Context, id string, choices api.Choices) (api.Instance, error) {
	found, err := s.readable(ctx, id)
	if err != nil {
		return api.Instance{}, err
	}
	if state := found.state; state.Phase == api.StatusPending {
		of, err := s.engine.definitions.read(ctx, s, state.DefinitionID)
		if err != nil {
			return api.Instance{}, err
		} else if of.state.Suspended {
			return api.Instance{}, api.Suspended.Errorf("cannot start %q: its definition %q is suspended; activate it first",
				id, state.DefinitionID)
		}
	}
	return s.command(ctx, id, instance.Start{Choices: cloneChoices(choices)}, nil)
}
