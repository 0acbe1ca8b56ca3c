package activiti

import (
	"maps"
	"slices"
	"strconv"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/formats/bpmn"
	"github.com/flowledger/flowledger/model"
)

// spot is a position that is being put together.
type spot struct {
	api.Position
	node   *graph.Node
	inside []*spot
	// isWhole marks the stay at a repeating node that holds its runs.
	isWhole bool
}

// spotKey tells one stay at a node from another, by the execution that stands for it.
type spotKey struct {
	node      *graph.Node
	execution string
	isRun     bool
}

func (p *spot) position() api.Position {
	position := p.Position
	for _, inner := range p.inside {
		position.Inside = append(position.Inside, inner.position())
	}
	if p.isWhole {
		position.Total = max(p.Total, p.Done+len(p.inside))
	}
	if p.isWhole && !p.node.Each.Sequential {
		position.Done = position.Total - len(p.inside)
	}
	return position
}

// pathTo gives the executions from below the instance's own down to one.
func (s *standing) pathTo(e *execution) (path []*execution) {
	for ; e != nil && e.Parent != "" && len(path) < len(s.executions); e = s.byID[e.Parent] {
		path = append(path, e)
	}
	slices.Reverse(path)
	return path
}

// descent follows the scopes around a node, and the executions above its own, down together.
type descent struct {
	*standing
	// ahead are the executions that no scope has taken yet. Token is the last of all.
	ahead []*execution
	token *execution
	at    *spot
}

func (s *standing) descendTo(e *execution, scope *graph.Node) *descent {
	if scope == nil {
		return &descent{standing: s, ahead: s.pathTo(e), token: e, at: &s.whole}
	}
	d := s.descendTo(e, scope.Parent)
	d.enter(scope)
	return d
}

// place puts a token at a node, within the scopes and runs around it.
func (s *standing) place(e *execution, node *graph.Node, position api.Position) {
	d := s.descendTo(e, node.Parent)
	d.enter(node)
	d.finish(position)
}

// placeBeginning places a token that is about to begin a step, or one run of it.
func (s *standing) placeBeginning(e *execution, entry *graph.Node) {
	step := bpmn.StepOf(s.graph, e.Element)
	d := s.descendTo(e, step.Parent)
	if whole, _ := d.find(counters[0]); step.Each != nil && whole >= 0 {
		d.enter(step)
	} else {
		d.step(spotKey{node: entry, execution: e.ID})
	}
	d.finish(api.Position{Begins: true})
}

// placeDoneRun makes sure of the whole that a finished run belongs to, which may have no other left.
func (s *standing) placeDoneRun(e *execution) {
	step := bpmn.StepOf(s.graph, e.Element)
	if step.Each != nil && slices.ContainsFunc(s.jobsOf[e.ID], job.countsRuns) {
		s.descendTo(e, step.Parent).enterRuns(step)
	}
}

// finish fills the innermost position in. It also takes the variables that belong to the branch above it.
func (d *descent) finish(position api.Position) {
	for _, e := range d.pathTo(d.token) {
		own := d.takeVariables(e.ID)
		if len(own) > 0 && !e.Scope.isSet() {
			d.note("the variables of one branch are kept only until its present step is over")
		}
		d.at.addLocals(own)
	}
	d.at.addLocals(position.Locals)
	position.Node, position.Locals = d.at.Node, d.at.Locals
	if position.Since.IsZero() {
		position.Since = d.at.Since
	}
	d.at.Position = position
}

func (p *spot) addLocals(more model.Variables) {
	if p.Locals == nil {
		p.Locals = more
	} else {
		maps.Copy(p.Locals, more)
	}
}

// step goes into a position, which the first token that comes to it makes.
func (d *descent) step(key spotKey) {
	inner := d.spots[key]
	if inner == nil {
		since := d.byID[key.execution].StartedAt.in(d.Zone)
		inner = &spot{Position: api.Position{Node: key.node.ID, Since: since}, node: key.node}
		d.spots[key], d.at.inside = inner, append(d.at.inside, inner)
	}
	d.at = inner
}

func (d *descent) enter(node *graph.Node) {
	if node.Each != nil {
		d.enterRuns(node)
	}
	// A scope that the importer has added goes by the execution of what it holds.
	own, holdsSubProcess := d.token, bpmn.IsSubProcess(bpmn.NodeOf(d.graph, bpmn.ElementOf(node)))
	scope := slices.IndexFunc(d.ahead, func(e *execution) bool { return e.Scope.isSet() })
	if holdsSubProcess && scope >= 0 && node.Type == model.Scope {
		own = d.ahead[scope]
	}
	isNew := d.spots[spotKey{node, own.ID, node.Each != nil}] == nil
	d.step(spotKey{node, own.ID, node.Each != nil})
	if isNew && node.Each != nil {
		for _, e := range d.ahead[:slices.Index(d.ahead, own)+1] {
			d.at.addLocals(d.takeVariables(e.ID))
		}
	}
	if bpmn.IsSubProcess(node) && scope >= 0 {
		d.at.addLocals(d.takeVariables(own.ID))
		d.ahead = d.ahead[scope+1:]
	}
}

// enterRuns goes into the whole of a repeating node, and leaves the run's execution first among those ahead.
func (d *descent) enterRuns(node *graph.Node) {
	whole, total := d.find(counters[0])
	if node.Each.Index == "" || node.Each.While != "" || whole < 0 {
		// It repeats only here, to honour a skipExpression or a loop marker.
		d.step(spotKey{node: node, execution: d.token.ID})
		d.at.isWhole = true
		return
	}
	d.step(spotKey{node: node, execution: d.ahead[whole].ID})
	d.at.isWhole, d.at.Total, d.ahead = true, total, d.ahead[whole:]
	run, index := d.find(node.Each.Index)
	if run < 0 {
		d.refuse("a run of %q does not say which it is", node.ID)
		return
	}
	if node.Each.Sequential {
		d.at.Done = index
	}
	if run > 0 {
		d.at.addLocals(d.takeVariables(d.ahead[0].ID))
	}
	d.ahead = d.ahead[run:]
}

// find gives the first execution ahead that has a counter, and its value; or -1.
func (d *descent) find(name string) (at, count int) {
	for i, e := range d.ahead {
		if text, found := d.wholeNumbers[localName{e.ID, name}]; found {
			count, _ = strconv.Atoi(text) // The column holds whole numbers.
			return i, count
		}
	}
	return -1, 0
}

type localName struct{ execution, name string }

// takeVariables gives those of an execution or a task, the first time that it is asked.
func (s *standing) takeVariables(of string) model.Variables {
	rows := s.variablesOf[of]
	delete(s.variablesOf, of)
	if of != s.id {
		rows = slices.DeleteFunc(rows, func(v variable) bool { return slices.Contains(counters, v.Name) })
	}
	return s.valuesOf(rows)
}
