package instance

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// race is the tokens of one pass through a race split, which its waiting nodes share so that one cancels the rest.
type race struct {
	from  events.VisitID
	lines []*graph.Line
}

// standIn fills a scope, or with none the instance. Parked tokens come last, since each takes a line that nothing
// else can reach.
func (im *importer) standIn(parent *graph.Node, scope events.VisitID, positions []api.Position) error {
	if len(positions) == 0 {
		return api.InvalidRequest.Errorf("nothing is inside the scope %.130q", parent.ID)
	}
	for i := range positions {
		p := &positions[i]
		node := im.Graph.Node(p.Node)
		if node == nil {
			return im.noNode(p.Node)
		}
		if node.Parent != parent || node.Watches() {
			return cannotStand(node, errors.New("it lies in another scope, or only watches"))
		}
		if p.Parked {
			continue
		}
		entered := &events.NodeEntered{Step: events.Step{Node: node.ID}, Scope: scope, Tokens: im.raceToken(node, scope)}
		if err := im.stand(node, entered, p); err != nil {
			return err
		}
	}
	for i := range positions {
		if node := im.Graph.Node(positions[i].Node); positions[i].Parked {
			if err := im.park(node, scope); err != nil {
				return cannotStand(node, err)
			}
		}
	}
	return nil
}

// cannotStand leaves alone a refusal that names its place already.
func cannotStand(node *graph.Node, cause error) error {
	if _, isRefusal := errors.AsType[*api.Error](cause); cause == nil || isRefusal {
		return cause
	}
	return api.InvalidRequest.Errorf("it cannot stand at %.130q: %v", node.ID, cause)
}

func (im *importer) park(node *graph.Node, scope events.VisitID) error {
	if !gathers(node) {
		return errors.New("only a join holds parked tokens")
	}
	if err := im.room(1, 0); err != nil {
		return err
	}
	join := place{scope, node.ID}
	lines := im.deadLines(join)
	if len(lines) == 0 {
		// Other tokens are on their way along the same branches.
		_, lines = im.arrivals(join, false)
	}
	if len(lines) == 0 {
		return errors.New("more tokens wait there than it has branches")
	}
	im.placeTokens(scope, lines[:1])
	return nil
}

// raceToken gives the token that a node after a race split came by, and nothing for any other.
func (im *importer) raceToken(node *graph.Node, scope events.VisitID) []events.TokenID {
	i := slices.IndexFunc(node.In, func(line *graph.Line) bool { return line.From.Split == model.Race })
	if i < 0 {
		return nil
	}
	line := node.In[i]
	split := place{scope, line.From.ID}
	pass := im.races[split]
	if pass.from == 0 || slices.Contains(pass.lines, line) {
		pass = race{from: im.placeTokens(scope, []*graph.Line{line})}
	}
	pass.lines = append(pass.lines, line)
	im.races[split] = pass
	return []events.TokenID{{Line: line.ID, From: pass.from}}
}

func (im *importer) stand(node *graph.Node, entered *events.NodeEntered, p *api.Position) (err error) {
	entered.Locals, err = values.Normalize(p.Locals)
	if err != nil {
		return err
	}
	if scope, isScope := node.Spec.(*graph.Scope); isScope && (entered.Run || node.Each == nil) {
		// A local that is not set must still keep assignments to itself.
		for name := range scope.Locals {
			entered.Locals = merged(model.Variables{name: nil}, entered.Locals)
		}
	}
	if err := im.backdate(cmp.Or(p.Since, im.Foreign.StartedAt), ""); err != nil {
		return err
	}
	if err := im.room(2+len(p.Watchers), values.Size(entered.Locals)); err != nil {
		return cannotStand(node, err)
	}
	id := im.recallVisit(entered)
	switch {
	case p.Begins:
		im.beginning = append(im.beginning, id)
		return nil
	case node.Each != nil && !entered.Run:
		err = im.standInRuns(id, node, p)
	default:
		err = im.wait(id, node, p)
	}
	if err != nil {
		return cannotStand(node, err)
	}
	return im.watchAll(p.Watchers, id)
}

func (im *importer) standInRuns(id events.VisitID, node *graph.Node, p *api.Position) error {
	started := p.Done + len(p.Inside)
	if p.Done < 0 || p.Done > p.Total-len(p.Inside) || node.Each.Sequential && len(p.Inside) > 1 {
		return fmt.Errorf("%d runs cannot be under way with %d of %d done", len(p.Inside), p.Done, p.Total)
	}
	began := &events.EachBegan{Step: im.step(id), Total: p.Total}
	if started < p.Total && node.Each.As != "" {
		over, err := im.eval(node.Each.Over, im.viewFrom(id))
		if err != nil {
			return err
		}
		began.Elements, _ = over.([]any)
		if _, isCount := over.(int); !isCount && len(began.Elements) < p.Total {
			return fmt.Errorf("it has %d runs, and `%.200s` gives %s, not a list of as many", p.Total, node.Each.Over,
				describe(over))
		}
		im.payload += values.Size(over)
	}
	im.record(began)
	if p.Done > 0 {
		im.record(&events.RunsCounted{Step: began.Step, Done: p.Done})
	}
	for i := range p.Inside {
		if p.Inside[i].Node != node.ID {
			return fmt.Errorf("each of its runs must name it, and one names %.130q", p.Inside[i].Node)
		}
		run := &events.NodeEntered{Step: events.Step{Node: node.ID}, Scope: id, Run: true}
		if err := im.stand(node, run, &p.Inside[i]); err != nil {
			return err
		}
	}
	return nil
}

// wait records what a visit waits for.
func (im *importer) wait(id events.VisitID, node *graph.Node, p *api.Position) error {
	switch spec := node.Spec.(type) {
	case *graph.Task:
		return im.waitForPeople(id, spec, p)
	case *graph.Timer:
		if p.DueAt.IsZero() {
			return errors.New("give the timer's dueAt")
		}
		due, err := storable(p.DueAt)
		if err == nil {
			im.record(&events.TimerSet{Step: im.step(id), Due: due})
		}
		return err
	case *graph.Message:
		name := cmp.Or(spec.Name, p.Message)
		if name == "" || len(name) > maxMessageName {
			return fmt.Errorf("give the name of the message that it waits for, in at most %d bytes", maxMessageName)
		}
		im.record(&events.MessageAwaited{Step: im.step(id), Name: name})
	case *graph.Condition:
	case *graph.Call:
		if err := im.recallChild(id, p.ChildID); err != nil {
			return err
		}
		if im.Undoers[p.ChildID] {
			im.record(&events.UndoExpected{Step: im.step(id)})
		}
	case *graph.Scope:
		return im.standIn(node, id, p.Inside)
	default:
		return fmt.Errorf("a node of the type %s can only begin", node.Type)
	}
	return nil
}

func (im *importer) waitForPeople(id events.VisitID, task *graph.Task, p *api.Position) (err error) {
	if task.Personal() {
		return fmt.Errorf("a task of the mode %s can only begin", task.Mode)
	}
	node, named := im.node(id), p.Candidates
	item := events.WorkItemOpened{
		Item: events.Item{Node: node.ID}, Visit: id, Name: cmp.Or(p.Name, node.Name), Assignee: p.Assignee,
		Candidates: events.People{UserIDs: values.Union(nil, named.UserIDs), GroupIDs: values.Union(nil, named.GroupIDs)},
	}
	for _, department := range named.DepartmentIDs {
		item.Candidates.GroupIDs = append(item.Candidates.GroupIDs, events.DepartmentGroup(department))
	}
	everyone := slices.Concat(named.UserIDs, named.GroupIDs, named.DepartmentIDs)
	if p.Assignee != "" {
		everyone = append(everyone, p.Assignee)
	}
	for _, who := range everyone {
		if err := values.CheckID("the id of a user or group", who); err != nil {
			return err
		}
	}
	if !p.DueAt.IsZero() {
		item.DueAt, err = storable(p.DueAt)
		item.Overdue = !item.DueAt.After(im.Now) && onlyFlags(task.Deadline)
	}
	if err := cmp.Or(err, im.admitTexts(p.Name), im.room(1, itemBytes(item, item.Candidates))); err != nil {
		return err
	}
	im.openItem(item)
	if !item.DueAt.IsZero() && !item.Overdue {
		im.record(&events.TimerSet{Step: im.step(id), Due: item.DueAt})
	}
	reminder, err := im.firstReminder(task)
	if !reminder.IsZero() {
		im.record(&events.ReminderSet{Step: im.step(id), Due: reminder})
	}
	return err
}

func onlyFlags(deadline *model.Deadline) bool {
	return deadline == nil || cmp.Or(deadline.Then, model.ThenFlag) == model.ThenFlag
}

// watchAll arms what is attached to a visit or listens in it, or with 0 in the instance.
func (im *importer) watchAll(watchers []api.Watcher, of events.VisitID) error {
	var watched *graph.Node
	if of != 0 {
		watched = im.node(of)
	}
	for _, w := range watchers {
		node := im.Graph.Node(w.Node)
		if node == nil {
			return im.noNode(w.Node)
		}
		entered := &events.NodeEntered{Step: events.Step{Node: node.ID}, Scope: of, Watch: 1}
		switch {
		case node.Waits() && node.Listens && node.Parent == watched && (of == 0 || im.Visit(of).each == nil):
		case node.Waits() && watched != nil && node.Host == watched && !im.Visit(of).Run:
			entered.Scope, entered.Host = im.Visit(of).Scope, of
		default:
			return cannotStand(node, errors.New("it does not watch what it is given with"))
		}
		if timer, isTimer := node.Spec.(*graph.Timer); isTimer && w.Left > 0 {
			entered.Watch = max(timer.Times-w.Left+1, 1)
		}
		if err := im.room(1, 0); err != nil {
			return cannotStand(node, err)
		}
		if err := im.wait(im.recallVisit(entered), node, &api.Position{DueAt: w.DueAt, Message: w.Message}); err != nil {
			return cannotStand(node, err)
		}
	}
	return nil
}
