package instances

import (
	"cmp"
	"context"
	"strconv"
	"time"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/commands/executor"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/input"
	"github.com/flowledger/flowledger/internal/core/repository"
	"github.com/flowledger/flowledger/model"
)

// ImportInstance brings an instance and its children from another engine.
//
// No append spans streams, so all are tried before the first is written. Callers go first: one that is cut off from
// its children only waits for them, until the import is sent again.
func (h Handler) ImportInstance(ctx context.Context, asked api.ImportInstance) (api.Imported, error) {
	if err := h.Caller.Require(api.RoleAdmin, "import instances"); err != nil {
		return api.Imported{}, err
	}
	if asked.Source == "" {
		return api.Imported{}, api.InvalidRequest.Errorf("give the source: the name of the engine that it comes from")
	}
	if err := cmp.Or(input.CheckName("the source", asked.Source), h.awaitRoom(ctx)); err != nil {
		return api.Imported{}, err
	}
	if asked.DryRun || len(asked.Children) > 0 {
		trial := family{Handler: h, source: asked.Source, isTrial: true, met: map[string]bool{}}
		if err := trial.bring(ctx, &asked.ForeignInstance, nil); err != nil {
			return api.Imported{}, err
		}
		if asked.DryRun {
			return trial.Imported, nil
		}
	}
	whole := family{Handler: h, source: asked.Source, met: map[string]bool{}}
	err := whole.bring(ctx, &asked.ForeignInstance, nil)
	return whole.Imported, err
}

// family is one pass over an instance and its descendants.
type family struct {
	Handler
	api.Imported
	source  string
	isTrial bool
	met     map[string]bool
}

func (f *family) bring(ctx context.Context, foreign *api.ForeignInstance, parent *events.Parent) error {
	written := f.Written
	state, err := f.bringOne(ctx, foreign, parent)
	isNew := f.Written > written
	if err != nil && parent != nil && repository.IsRefusal(err) {
		return api.CodeOf(err).Errorf("its child %q: %v", foreign.ID, err)
	}
	// What has been deleted or erased since gets no new children.
	if err != nil || !state.Exists() {
		return err
	}
	calls := map[string]events.VisitID{}
	for i := range state.Visits {
		if v := &state.Visits[i]; v.Call != nil {
			calls[v.Call.ChildID] = v.Visit
		}
	}
	for i := range foreign.Children {
		child := &foreign.Children[i]
		if calls[child.ID] != 0 && !child.EndedAt.IsZero() {
			return api.InvalidRequest.Errorf("it waits for its child %q, which has ended", child.ID)
		}
		if isNew && calls[child.ID] == 0 && child.EndedAt.IsZero() {
			return api.InvalidRequest.Errorf("its child %q still runs, and no position waits for it", child.ID)
		}
		call := state.ChildOrigin(&events.ChildCalled{Step: events.Step{Visit: calls[child.ID]}}).Parent
		if err := f.bring(ctx, child, call); err != nil {
			return err
		}
	}
	return nil
}

func (f *family) bringOne(
	ctx context.Context, foreign *api.ForeignInstance, parent *events.Parent,
) (*instance.State, error) {
	if err := cmp.Or(checkChosenID(foreign.ID), checkLabels(foreign.Name, foreign.BusinessKey)); err != nil {
		return nil, err
	}
	if f.met[foreign.ID] {
		return nil, instance.IDTaken(foreign.ID)
	}
	if parent != nil && parent.Depth > model.MaxDepth {
		return nil, api.TooLarge.Errorf("calls nest more than %d deep", model.MaxDepth)
	}
	f.met[foreign.ID] = true
	decide := func(state *instance.State, now time.Time) ([]events.Fact, *instance.State, error) {
		if state.IsImportOf(f.source, foreign) {
			return nil, state, nil
		}
		command, g, err := f.commandFor(ctx, foreign, parent)
		if err != nil {
			return nil, nil, err
		}
		return instance.Decide(state, command, f.Executor.Environment.Env(ctx, g, now))
	}
	facts, state, err := f.carryOut(ctx, foreign.ID, decide)
	switch {
	case err != nil:
	case len(facts) > 0:
		f.Written++
	default:
		f.Present++
	}
	return state, err
}

func (f *family) carryOut(
	ctx context.Context, id string, decide repository.Decide[*instance.State],
) ([]events.Fact, *instance.State, error) {
	if f.isTrial {
		state, err := f.Store.Instances.State(ctx, f.Caller, id)
		if err != nil {
			return nil, nil, err
		}
		return decide(state, f.Store.Now())
	}
	result, err := f.Executor.Change(ctx, repository.Change[*instance.State]{ID: id, Decide: decide})
	if err != nil {
		return nil, nil, err
	}
	return result.Facts, result.State, nil
}

func (f *family) commandFor(
	ctx context.Context, foreign *api.ForeignInstance, parent *events.Parent,
) (instance.Import, *graph.Graph, error) {
	origin, g, err := f.originOf(ctx, foreign)
	if err != nil {
		return instance.Import{}, nil, err
	}
	origin.Parent = parent
	command := instance.Import{Source: f.source, Origin: origin, Foreign: foreign, Undoers: map[string]bool{}}
	for i := range foreign.Children {
		// A child that has no version is refused in its turn.
		if _, callee, err := f.originOf(ctx, &foreign.Children[i]); err == nil {
			command.Undoers[foreign.Children[i].ID] = callee.Undoes()
		}
	}
	return command, g, nil
}

func (f *family) originOf(ctx context.Context, foreign *api.ForeignInstance) (events.Origin, *graph.Graph, error) {
	if foreign.Version == 0 {
		return events.Origin{}, nil, api.InvalidRequest.Errorf("give the number of the version that it runs")
	}
	state, err := f.Store.Definitions.State(ctx, f.Caller, foreign.DefinitionID)
	if err != nil {
		return events.Origin{}, nil, err
	}
	version, err := state.Select(api.Selector(strconv.Itoa(foreign.Version)))
	if err != nil {
		return events.Origin{}, nil, err
	}
	if version.Draft {
		return events.Origin{}, nil, api.NotPublished.Errorf(
			"cannot import into version %d: it is a draft, which may still change; publish it first", version.Number)
	}
	g, err := f.Store.Graph(ctx, f.Caller.Tenant, version.Model)
	origin := events.Origin{
		DefinitionID: state.ID, Binding: executor.BindingOf(version), Name: cmp.Or(foreign.Name, version.Name, state.ID),
	}
	return origin, g, err
}
