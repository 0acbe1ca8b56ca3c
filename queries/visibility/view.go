package visibility

import (
	"cmp"
	"context"
	"time"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
	"github.com/flowledger/flowledger/queries/environment"
)

// View is an instance as one caller may see it.
type View struct {
	gate     Gate
	found    *Snapshot
	graph    *graph.Graph
	readable bool
	// present is set on a view of the past. What the caller may see is judged by how the instance is now.
	present *View
	asOf    time.Time
}

// Draw draws a model as SVG, with a path and problems marked.
type Draw = func(*model.Model, instance.Path, []model.Problem) []byte

// Instance is the whole instance. Someone who may not read it, and has come here by a repeated command, learns only
// its id.
func (v View) Instance(ctx context.Context) api.Instance {
	if !v.readable {
		return api.Instance{ID: v.found.State.ID}
	}
	state, sight := v.found.State, v.sight()
	shown := state.Present(v.graph, v.found.Revision())
	shown.Variables, shown.Outputs = sight.Variables(shown.Variables), sight.Variables(shown.Outputs)
	for i := range shown.Incidents {
		shown.Incidents[i].Message = sight.Message(shown.Incidents[i].Message)
	}
	for _, field := range v.graph.Fields() {
		if _, set := shown.Variables[field.Name]; set {
			shown.Fields = append(shown.Fields, sight.Field(field))
		}
	}
	v.describe(ctx, &shown)
	shown.Withdrawable = state.MayCancel(v.graph, v.gate.Caller.Caller)
	shown.Remindable = state.MayRemind(v.gate.Caller.Caller, v.gate.Store.Now())
	return shown
}

func (v View) sight() instance.Sight {
	if v.present != nil {
		return v.present.sight()
	}
	return v.found.State.Sight(v.graph, v.gate.Caller.Caller)
}

// Trail is some of the visits to nodes, and whether more follow.
func (v View) Trail(ctx context.Context, from, limit int) (visits []api.Visit, more bool) {
	if !v.readable {
		return nil, false
	}
	visits, more = v.found.State.TrailPage(v.graph, from, limit)
	changes, about := v.sight().Changes(v.graph), v.headline(ctx)
	for _, visit := range visits {
		for i := range visit.WorkItems {
			changes.AddTo(&visit.WorkItems[i])
			about.addTo(&visit.WorkItems[i])
		}
	}
	return visits, more
}

// Diagram is the model with the instance's path.
func (v View) Diagram(draw Draw) []byte {
	if !v.readable {
		return nil
	}
	return draw(v.graph.Model, v.found.State.Path(v.graph), nil)
}

// At gives the instance as it was. Whether the caller may read it is judged by how it is now.
func (v View) At(ctx context.Context, moment api.Moment) (View, error) {
	id, revision := v.found.State.ID, moment.Revision
	isPast := func(e *events.Event) bool { return e.At.After(moment.At) }
	switch {
	case revision == nil && moment.At.IsZero():
		return v, nil
	case revision == nil:
	case !moment.At.IsZero():
		return View{}, api.InvalidRequest.Errorf("give a revision or a time, not both")
	case *revision < 0 || *revision > v.found.Revision():
		return View{}, api.NotFound.Errorf("instance %q has the revisions 0 to %d, and no %d",
			id, v.found.Revision(), *revision)
	default:
		isPast = func(e *events.Event) bool { return e.Revision > *revision }
	}
	then, err := v.gate.Store.Instances.ReadUntil(ctx, v.gate.Caller, id, isPast)
	if err != nil {
		return View{}, err
	}
	if then.Revision() < 0 {
		return View{}, api.NotFound.Errorf("instance %q did not exist yet at that time", id)
	}
	past, err := v.gate.Open(ctx, then)
	past.readable, past.present, past.asOf = v.readable, &v, cmp.Or(moment.At, then.At)
	return past, err
}

// Item is one work item, with what the caller can do to it. A candidate may see it without reading the instance.
func (v View) Item(ctx context.Context, number events.ItemNumber, source environment.Source) (api.WorkItem, error) {
	state := v.found.State
	item := state.Item(number)
	if item == nil || !v.readable && !v.gate.Caller.MaySee(state, item) {
		return api.WorkItem{}, instance.ItemNotFound(instance.PartID(state.ID, number))
	}
	shown, sight := state.PresentItem(item, source.Env(ctx, v.graph, v.gate.Store.Now())), v.sight()
	v.headline(ctx).addTo(&shown)
	if v.readable {
		sight.Changes(v.graph).AddTo(&shown)
	} else {
		shown.Summary = []api.SummaryField{}
	}
	if shown.Form != nil {
		for _, name := range shown.Form.Edit {
			shown.Editable = append(shown.Editable, sight.Field(*v.graph.Inputs().Field(name)))
		}
	}
	return shown, nil
}

// Needs are the choices that a finish would have to make. It is refused as the finish would be.
func (v View) Needs(ctx context.Context, finish instance.Finish, source environment.Source) ([]api.Need, error) {
	return instance.Needs(v.found.State, finish, source.Env(ctx, v.graph, v.gate.Store.Now()))
}

// Job is what a worker learns of the job that it has leased: its inputs, and nothing else of the instance.
func (v View) Job(visit events.VisitID) api.Job {
	state := v.found.State
	at := state.JobVisit(visit)
	return api.Job{
		ID: instance.PartID(state.ID, visit), InstanceID: state.ID, Node: at.Node, LeaseEnds: at.Job.FreeAt,
		Inputs: values.Clone(at.Job.Inputs), Attempt: at.Job.Failures + 1,
	}
}

// JobWithVariables is Job with what its node sees, for a worker who may read everything.
func (v View) JobWithVariables(visit events.VisitID) api.Job {
	job, state := v.Job(visit), v.found.State
	if v.gate.Caller.ReadsAll() {
		job.DefinitionID, job.BusinessKey = state.DefinitionID, state.BusinessKey
		job.Variables = values.Clone(state.VariablesAt(visit))
	}
	return job
}
