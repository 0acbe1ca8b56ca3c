package instance

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/flowledger/flowledger/aggregates/form"
	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// A preview gives up, as incomplete, past any of these.
const maxPreviewSteps, maxPreviewCommands, maxPreviewWork = 200, 3000, 2 * maxStageWork

// someone begins the id under which a preview acts where it is not known who will.
const someone = "someone.not.known.yet."

func isSomeone(id string) bool { return strings.HasPrefix(id, someone) }

// tracked is one instance in a preview.
type tracked struct {
	state *State
	graph *graph.Graph
	// steps gives the place of each task's visit in the route, or -1 for one that was open before.
	steps map[events.VisitID]int
	// stuck holds the visits that the preview cannot take further.
	stuck map[events.VisitID]bool
}

func (p *preview) track(s *State, g *graph.Graph) *tracked {
	t := &tracked{state: s, graph: g, steps: map[events.VisitID]int{}, stuck: map[events.VisitID]bool{}}
	for i := range s.Items {
		t.steps[s.Items[i].Visit] = -1
	}
	return t
}

// decide runs one command, and lists the tasks that it opens.
func (p *preview) decide(t *tracked, command Command, caller Caller) error {
	env := p.env
	env.Graph, env.Caller = t.graph, caller
	d := newDecision(t.state, env)
	err := d.run(command)
	p.noted, p.commands, p.work = true, p.commands+1, p.work+d.work+len(d.Items)+len(d.Visits)
	if err != nil {
		return err
	}
	t.state = d.State
	for _, fact := range d.facts {
		if opened, isItem := fact.(*events.WorkItemOpened); isItem {
			p.ask(t, d.Item(opened.Number))
		}
	}
	return nil
}

// ask adds an item's people to the step of its task.
func (p *preview) ask(t *tracked, item *Item) {
	node, people := t.graph.Node(item.Node), item.Holders()
	if item.Skipped != "" {
		return
	}
	i := p.step(t, item.Visit, node)
	if i < 0 {
		return
	}
	if p.unchosen[node] || slices.ContainsFunc(people.UserIDs, isSomeone) {
		p.answer.Complete = false
		return
	}
	step := &p.answer.Steps[i]
	users, groups, departments := people.Split()
	step.UserIDs, step.GroupIDs = values.Union(step.UserIDs, users), values.Union(step.GroupIDs, groups)
	step.DepartmentIDs = values.Union(step.DepartmentIDs, departments)
}

// step gives the place of a task's visit in the route, and adds it if it has none.
func (p *preview) step(t *tracked, visit events.VisitID, node *graph.Node) int {
	if i, listed := t.steps[visit]; listed {
		return i
	}
	t.steps[visit] = len(p.answer.Steps)
	p.answer.Steps = append(p.answer.Steps, api.Step{
		Node: node.ID, Name: cmp.Or(node.Name, node.ID), Mode: cmp.Or(node.Task().Mode, model.Any),
		UserIDs: []string{}, GroupIDs: []string{},
	})
	return t.steps[visit]
}

var previewer = Caller{ID: SystemActor, Admin: true}

// runOn takes an instance as far as it can be foreseen. It fails only if a store does.
func (p *preview) runOn(t *tracked) error {
	p.blind(t)
	for !t.state.Ended() && p.commands < maxPreviewCommands && p.work < maxPreviewWork &&
		len(p.answer.Steps) < maxPreviewSteps {
		moved, err := p.advance(t)
		if isFailure(err) {
			return err
		}
		if !moved {
			break
		}
	}
	p.answer.Complete = p.answer.Complete && t.state.Ended()
	return nil
}

// isFailure tells a store that does not answer from a step that cannot be taken.
func isFailure(err error) bool {
	code := api.CodeOf(err)
	return code == api.Unavailable || code == api.Internal && !errors.Is(err, form.ErrNotKnown)
}

// blind makes what the caller may not see unknown, so that the route does not give it away.
func (p *preview) blind(t *tracked) {
	unknown := model.Variables{}
	for name := range t.state.Sight(t.graph, p.env.Caller).hidden {
		field, _ := graph.SplitColumn(name)
		unknown[field] = form.NotKnown{}
	}
	t.state.Values = merged(t.state.Values, unknown)
}

// advance ends the oldest wait that it can, and reports whether there was one to try.
func (p *preview) advance(t *tracked) (moved bool, err error) {
	var command Command
	switch s := t.state; {
	case s.Phase == api.StatusPending:
		command = Start{}
	case s.Suspended:
		command = Resume{}
	case s.Paused():
		command = Continue{}
	}
	if command != nil {
		err := p.decide(t, command, previewer)
		return err == nil, err
	}
	for _, v := range t.state.Visits {
		if v.Watch > 0 || t.stuck[v.Visit] {
			continue
		}
		tried, err := p.endWait(t, v)
		if tried {
			t.stuck[v.Visit] = err != nil
			return true, err
		}
	}
	return false, nil
}

func (p *preview) endWait(t *tracked, v Visit) (tried bool, err error) {
	node := t.graph.Node(v.Node)
	if items := t.state.openItems(v.Visit); len(items) > 0 {
		return true, p.approve(t, t.state.Item(items[0]))
	}
	notBegun := slices.ContainsFunc(t.state.Incidents, func(incident *events.IncidentRaised) bool {
		return incident.Visit == v.Visit && incident.Stage == events.StageBegin
	})
	switch {
	case notBegun && node.Type == model.Task:
		// Nobody can say who is asked, and yet the way on may be plain.
		p.step(t, v.Visit, node)
		p.answer.Complete = false
		return true, p.decide(t, assume{v.Visit}, previewer)
	case v.Call != nil:
		return true, p.call(t, v)
	case t.races(v):
		return false, nil
	case v.awaitsUndo, node.Type == model.Condition:
		return true, p.decide(t, assume{v.Visit}, previewer)
	case v.Job != nil || v.Awaits != "" || !v.Due.IsZero() || v.Delivery != nil || notBegun && node.Type == model.Timer:
		return true, p.decide(t, assume{v.Visit}, previewer)
	}
	return false, nil
}

// races reports whether a visit competes with others, of which nobody knows the winner.
func (t *tracked) races(v Visit) bool {
	if len(v.Tokens) != 1 {
		return false
	}
	line := t.graph.Line(v.Tokens[0].Line)
	return line != nil && line.From.Split == model.Race
}

// approve finishes an item as its holder, leaving the inputs as they are.
func (p *preview) approve(t *tracked, item *Item) error {
	holder, holders := Caller{ID: someone + strconv.Itoa(int(item.Number)), Admin: true}, item.Holders()
	if len(holders.UserIDs) == 1 && len(holders.GroupIDs) == 0 {
		holder.ID = holders.UserIDs[0]
	}
	finish := api.Finish{Variables: unknownFields(t.graph, t.graph.Node(item.Node))}
	return p.decide(t, Finish{Item: item.Number, Finish: finish}, holder)
}

// unknownFields are those that a task's form has yet to be given. One that is also an input is taken to stay as
// it is.
func unknownFields(g *graph.Graph, node *graph.Node) model.Variables {
	unknown := model.Variables{}
	if task := node.Task(); task != nil && task.Form != nil {
		for _, field := range task.Form.Fields {
			if !g.Inputs().Has(field.Name) {
				unknown[field.Name] = form.NotKnown{}
			}
		}
	}
	return unknown
}

// call runs a call's child on, and reports to the call how it ends.
func (p *preview) call(t *tracked, v Visit) error {
	child, err := p.child(t, v.Call)
	if err != nil {
		return err
	}
	if err := p.runOn(child); err != nil {
		return err
	}
	switch {
	case v.Call.Detached:
		return p.decide(t, ConfirmDelivery{Visit: v.Visit}, previewer)
	case !child.state.Ended():
		return form.ErrNotKnown
	}
	return p.decide(t, HearChild{Child: child.state}, previewer)
}

func (p *preview) child(t *tracked, call *events.ChildCalled) (*tracked, error) {
	started, g, err := p.callees.Child(call)
	if err != nil {
		return nil, err
	}
	if started != nil {
		return p.track(started.Fork(), g), nil
	}
	create := Create{Origin: t.state.ChildOrigin(call), Provenance: t.state.ChildProvenance(t.graph, call)}
	g, err = p.callees.Prepare(call, &create)
	if err != nil {
		return nil, err
	}
	child := p.track(New(call.ChildID), g)
	return child, p.decide(child, create, previewer)
}

// assume ends a visit's wait as if all had gone well.
type assume struct{ visit events.VisitID }

func (c assume) decide(d *decision) error {
	was := *d.Visit(c.visit)
	switch {
	case was.awaitsUndo:
		d.endUndoWait(c.visit)
	case was.Job != nil:
		return d.completeJob(c.visit, d.preview.fromOutside(d))
	case was.Awaits != "":
		d.record(&events.MessageReceived{
			Name: was.Awaits, Variables: d.preview.fromOutside(d), Visits: []events.VisitID{c.visit},
		})
		d.fire(was)
	case was.Delivery != nil:
		return ConfirmDelivery{Visit: c.visit}.decide(d)
	case d.node(c.visit).Type == model.Task:
		d.record(&events.VariablesSet{Step: was.Step, Variables: unknownFields(d.Graph, d.node(c.visit))})
		d.leave(c.visit, model.Approve)
	default:
		d.record(&events.TimerFired{Step: was.Step})
		d.fire(was)
	}
	return nil
}

// fromOutside is what a job or a message may bring: any variable that is not set, or still has the model's value.
func (p *preview) fromOutside(d *decision) model.Variables {
	p.outside = true
	unknown := model.Variables{}
	for name, initial := range d.Graph.Model.Variables {
		if !d.Graph.Inputs().Has(name) && values.Equal(d.Values[name], initial) {
			unknown[name] = form.NotKnown{}
		}
	}
	return unknown
}
