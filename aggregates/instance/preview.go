package instance

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/flowledger/flowledger/aggregates/form"
	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// Callees gives a preview the instances that calls lead to.
type Callees interface {
	// Child gives one that a call has started, with its model, or a nil state if it has not yet.
	Child(call *events.ChildCalled) (*State, *graph.Graph, error)
	// Prepare gives the model that a call would start, and completes the command that starts it.
	Prepare(call *events.ChildCalled, create *Create) (*graph.Graph, error)
}

// Trial is a preview with the way that it has taken through its own model.
type Trial struct {
	api.Preview
	Path Path
}

// PreviewStart tries a start out. Its faults, and the choices that it lacks, are part of the answer.
func PreviewStart(create Create, env Env, callees Callees) (Trial, error) {
	p := newPreview(env, callees)
	t := p.track(New("(preview)"), env.Graph) // No instance can have this id.
	answer, err := p.of(t, create)
	return Trial{answer, t.state.Path(env.Graph)}, err
}

// PreviewFinish tries a finish out. It is refused only if the caller could not finish the item at all.
func PreviewFinish(s *State, finish Finish, env Env, callees Callees) (api.Preview, error) {
	p := newPreview(env, callees)
	return p.of(p.track(s.Fork(), env.Graph), finish)
}

// PreviewRoute gives the tasks that have not opened yet.
func PreviewRoute(s *State, env Env, callees Callees) (api.Route, error) {
	p := newPreview(env, callees)
	p.noted = true
	err := p.runOn(p.track(s.Fork(), env.Graph))
	return p.answer.Route, err
}

// preview is the environment of decisions that are only tried. In it, what nobody has said yet is [form.NotKnown],
// and a step that reads such a value stops with an incident like any that fails.
type preview struct {
	env     Env
	callees Callees
	answer  api.Preview
	// noted is set once the form that was asked about has been filled in.
	noted bool
	// outside is set once a job or a message has been passed, which may have set any variable but the inputs.
	outside bool
	// unchosen holds the tasks whose people have yet to be chosen.
	unchosen       map[*graph.Node]bool
	commands, work int
}

func newPreview(env Env, callees Callees) *preview {
	p := &preview{callees: callees, unchosen: map[*graph.Node]bool{}, answer: api.Preview{
		Errors: []api.FieldError{}, Omitted: []string{}, Needs: []api.Need{},
		Route: api.Route{Steps: []api.Step{}, Complete: true},
	}}
	env.preview = p
	p.env = env
	return p
}

// of runs the caller's own command, and then all that would follow it.
func (p *preview) of(t *tracked, command Command) (api.Preview, error) {
	sight := t.state.Sight(p.env.Graph, p.env.Caller)
	if create, starts := command.(Create); starts {
		sight = (&State{Origin: create.Origin}).Sight(p.env.Graph, p.env.Caller)
	}
	err := p.decide(t, command, p.env.Caller)
	if errors.Is(err, form.ErrNotKnown) {
		p.answer.Complete, err = false, nil
	} else if err == nil {
		err = p.runOn(t)
	}
	if err != nil {
		return api.Preview{}, err
	}
	p.answer.Variables = values.Clone(sight.Variables(p.answer.Variables))
	p.answer.Omitted = slices.DeleteFunc(p.answer.Omitted, func(path string) bool { return !sight.seesPath(path) })
	return p.answer, nil
}

// seesPath is for a field's name, or a cell's path such as "lines[1].amount".
func (s Sight) seesPath(path string) bool {
	table, rest, _ := strings.Cut(path, "[")
	_, column, _ := strings.Cut(rest, "].")
	return s.Sees(path) && s.Sees(table) && s.Sees(graph.Column(table, column))
}

// note keeps what came of the form that was asked about, and gives the variables with which to go on.
func (p *preview) note(f *filler, variables, standing model.Variables) model.Variables {
	if !p.noted {
		p.answer.Errors, p.answer.Omitted = f.errors(), values.Union(p.answer.Omitted, f.omitted)
		p.answer.Variables = only(merged(standing, variables), func(name string) bool {
			return !slices.Contains(f.removed, name)
		})
	}
	unknown := model.Variables{}
	for _, name := range f.unsettled {
		unknown[name] = form.NotKnown{}
	}
	f.removed = slices.DeleteFunc(f.removed, func(name string) bool { return unknown[name] != nil })
	return merged(variables, unknown)
}

// choose makes those of a node's choices that have been given. Without a route, nobody knows the way on.
func (p *preview) choose(
	d *decision,
	id events.VisitID,
	node *graph.Node,
	outcome model.Outcome,
	given api.Choices,
) error {
	needs, made := d.needs(id, node, outcome, given.Route), &events.ChoicesMade{Node: node.ID}
	if !p.noted {
		p.answer.Needs = append(p.answer.Needs, needs...)
	}
	for _, need := range needs {
		answered := made.Choices
		err := d.answer(need, given, &answered)
		if err == nil {
			made.Choices = answered
		} else if need.Kind == api.NeedRoute {
			return form.ErrNotKnown
		}
		if need.Kind == api.NeedExecutors {
			p.unchosen[d.Graph.Node(need.Node)] = err != nil
		}
	}
	if len(needs) > 0 {
		d.record(made)
		d.route = d.Graph.Line(made.Route)
	}
	return nil
}

// guess is what an expression sees in a preview. It notes whether that has read anything not known.
type guess struct {
	view
	outside bool
	inputs  *form.Form
	missed  *bool
}

// Variable implements [expression.Scope].
func (g guess) Variable(name string) any {
	value := g.view.Variable(name)
	parts := []any{value}
	if outputs, isObject := value.(map[string]any); isObject && name == childOutputs {
		parts = slices.Collect(maps.Values(outputs))
	}
	isUnknown := func(part any) bool { _, unknown := part.(form.NotKnown); return unknown }
	if slices.ContainsFunc(parts, isUnknown) || value == nil && g.outside && !g.inputs.Has(name) {
		*g.missed = true
		return nil
	}
	return value
}

// eval is [graph.Graph.Eval] in a preview.
func (p *preview) eval(g *graph.Graph, source model.Expression, from view, limit int) (any, int, error) {
	missed := false
	value, work, err := g.Eval(source, guess{from, p.outside, g.Inputs(), &missed}, limit)
	if missed {
		return nil, work, form.ErrNotKnown
	}
	return value, work, err
}
