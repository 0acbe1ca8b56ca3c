package activiti

import (
	"cmp"
	"slices"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/formats/bpmn"
	"github.com/flowledger/flowledger/model"
)

// standing finds where a running instance waits. The engines arrange their executions differently from version to
// version, so it goes by what all have: each execution that waits, and the scopes that the model has around its node.
type standing struct {
	*record
	graph      *graph.Graph
	byID       map[string]*execution
	candidates map[string]api.People
	// The rows that belong to each execution. Variables are taken out as they are placed.
	variablesOf     map[string][]variable
	tasksOf         map[string][]task
	jobsOf          map[string][]job
	subscriptionsOf map[string][]subscription
	childOf         map[string]string
	// wholeNumbers are the variables that may count runs.
	wholeNumbers map[localName]string
	// placed counts the tasks and children that have a position.
	placed int

	whole spot
	spots map[spotKey]*spot
}

func groupBy[Row any](rows []Row, key func(Row) string) map[string][]Row {
	groups := map[string][]Row{}
	for _, row := range rows {
		groups[key(row)] = append(groups[key(row)], row)
	}
	return groups
}

func newStanding(r *record) *standing {
	slices.SortFunc(r.executions, func(a, b execution) int { return compareIDs(a.ID, b.ID) })
	s := &standing{
		record: r, graph: r.version.Graph, candidates: r.candidates(),
		byID: map[string]*execution{}, childOf: map[string]string{}, spots: map[spotKey]*spot{},
		wholeNumbers:    map[localName]string{},
		variablesOf:     groupBy(r.variables, func(v variable) string { return cmp.Or(taskKey(v.Task), v.Execution) }),
		tasksOf:         groupBy(r.tasks, func(t task) string { return t.Execution }),
		jobsOf:          groupBy(r.jobs, func(j job) string { return j.Execution }),
		subscriptionsOf: groupBy(r.subscriptions, func(s subscription) string { return s.Execution }),
	}
	for i := range r.executions {
		s.byID[r.executions[i].ID] = &r.executions[i]
	}
	for _, v := range r.variables {
		if v.Long != "" && v.Task == "" {
			s.wholeNumbers[localName{v.Execution, v.Name}] = v.Long
		}
	}
	for _, c := range r.calls {
		if c.Execution != "" {
			s.childOf[c.Execution] = c.Child
		}
	}
	return s
}

// taskKey keeps a task's own variables apart from those of an execution with the same id.
func taskKey(id string) string {
	if id == "" {
		return ""
	}
	return "task " + id
}

// positions gives where the instance stands, and what listens in it.
func (s *standing) positions() ([]api.Position, []api.Watcher) {
	s.refuseUnknownWaits()
	holdsOthers := map[string]bool{}
	for i := range s.executions {
		if e := &s.executions[i]; s.isToken(e) {
			holdsOthers[e.Parent] = true
		}
	}
	for i := range s.executions {
		if e := &s.executions[i]; s.isToken(e) && (!holdsOthers[e.ID] || s.tasksOf[e.ID] != nil || s.childOf[e.ID] != "") {
			s.placeToken(e)
		}
	}
	s.placeWatchers()
	if s.placed != len(s.tasks)+len(s.childOf) {
		s.refuse("it has an open task or a child that stands at no step of its diagram")
	}
	if len(s.whole.inside) == 0 {
		s.refuse("it waits for nothing, so it is stuck there")
	}
	whole := s.whole.position()
	return whole.Inside, whole.Watchers
}

// isToken is false of an execution that only watches.
func (s *standing) isToken(e *execution) bool {
	return !e.EventScope.isSet() && (e.Parent == "" || bpmn.WatcherOf(s.graph, e.Element) == nil)
}

func (s *standing) refuseUnknownWaits() {
	if slices.ContainsFunc(s.tasks, func(t task) bool { return t.Above != "" }) {
		s.refuse("one of its tasks has a sub-task, which no diagram shows; finish that there")
	}
	for _, j := range s.jobs {
		if !j.isTimer() && !j.begins() && !j.countsRuns() {
			s.refuse("it has a job of the kind %s; let the old engine finish its jobs", j.Handler)
		} else if j.Failure != "" {
			s.note("a job that had failed there is tried afresh")
		}
	}
	for _, sub := range s.subscriptions {
		if sub.Type == "compensate" {
			s.refuse("it has finished work that may yet be compensated")
		} else if sub.Type != "message" && sub.Type != "signal" {
			s.refuse("it waits for an event of the kind %s", sub.Type)
		}
	}
}

// placeToken places an execution that has none below it.
func (s *standing) placeToken(e *execution) {
	node := bpmn.NodeOf(s.graph, e.Element)
	if node == nil {
		if e.Active.isSet() || e.Element != "" {
			s.refuse("it stands at %q, which version %s of %s has no step for", e.Element, s.version.Version, s.version.Key)
		}
		return
	}
	entry, begins := bpmn.EntryOf(s.graph, e.Element), slices.ContainsFunc(s.jobsOf[e.ID], job.begins)
	isJoin := len(entry.In) > 1 && (entry.Join == model.And || entry.Join == model.Or)
	switch {
	case node.Type == model.Gateway && isJoin && (begins || !e.Active.isSet()):
		s.place(e, entry, api.Position{Parked: true})
	case len(s.tasksOf[e.ID]) == 1 && node.Type == model.Task:
		s.placeTask(e, node, s.tasksOf[e.ID][0])
	case s.childOf[e.ID] != "" && node.Type == model.Call:
		s.placed++
		s.place(e, node, api.Position{ChildID: s.IDPrefix + s.childOf[e.ID]})
	case begins:
		s.placeBeginning(e, entry)
	case node.Split == model.Race && s.jobsOf[e.ID] != nil, node.Split == model.Race && s.subscriptionsOf[e.ID] != nil:
		for _, line := range node.Out { // Activiti 5 keeps one execution for them all.
			s.placeWait(e, line.To, line.To.ID)
		}
	case !e.Active.isSet():
		s.placeDoneRun(e)
	default:
		s.placeWait(e, node, e.Element)
	}
}

func (s *standing) placeTask(e *execution, node *graph.Node, t task) {
	s.placed++
	position := api.Position{
		Name: t.Name, Assignee: t.Assignee, Candidates: s.candidates[t.ID],
		Since: t.CreatedAt.in(s.Zone), DueAt: t.DueAt.in(s.Zone),
	}
	if own := s.takeVariables(taskKey(t.ID)); own != nil {
		position.Locals = model.Variables{"taskVariables": map[string]any(own)}
	}
	if t.Delegation == "PENDING" {
		s.note("a task that was delegated is its delegate's to finish, and does not go back to its owner")
	}
	s.place(e, node, position)
}

// placeWait places a token at a timer, a message or a condition.
func (s *standing) placeWait(e *execution, node *graph.Node, element string) {
	var position api.Position
	for _, j := range s.jobsOf[e.ID] {
		if j.isTimer() && j.element() == element {
			position.DueAt = j.DueAt.in(s.Zone)
		}
	}
	for _, sub := range s.subscriptionsOf[e.ID] {
		if sub.Element == element {
			position.Message = sub.Name
		}
	}
	if !node.Waits() || node.Type == model.Timer && position.DueAt.IsZero() {
		s.refuse("it stands at %q, where nothing would take it on", element)
		return
	}
	s.place(e, node, position)
}

func (s *standing) placeWatchers() {
	for _, j := range s.jobs {
		if j.isTimer() {
			s.watch(j.Execution, j.element(), api.Watcher{DueAt: j.DueAt.in(s.Zone), Left: j.left()})
		}
	}
	for _, sub := range s.subscriptions {
		s.watch(sub.Execution, sub.Element, api.Watcher{Message: sub.Name})
	}
	for _, e := range s.executions {
		if node := bpmn.WatcherOf(s.graph, e.Element); node != nil && node.Type == model.Condition {
			s.watch(e.ID, e.Element, api.Watcher{})
		}
	}
}

// watch gives a watcher to the nearest position, from its execution upwards, that is of what it watches.
func (s *standing) watch(execution, element string, watcher api.Watcher) {
	node := bpmn.WatcherOf(s.graph, element)
	if node == nil {
		return
	}
	watcher.Node = node.ID
	watched := cmp.Or(node.Host, node.Parent)
	if watched == nil {
		s.whole.Watchers = append(s.whole.Watchers, watcher)
		return
	}
	if timer, isTimer := node.Spec.(*graph.Timer); isTimer && timer.Cycle != "" && watcher.Left > 0 {
		s.note("the cycle of the timer %s counts its rounds afresh", element)
	}
	for _, e := range slices.Backward(s.pathTo(s.byID[execution])) {
		if found := s.spots[spotKey{watched, e.ID, node.Listens && watched.Each != nil}]; found != nil {
			if !slices.ContainsFunc(found.Watchers, func(w api.Watcher) bool { return w.Node == node.ID }) {
				found.Watchers = append(found.Watchers, watcher)
			}
			return
		}
	}
	s.refuse("the event %q watches a step at which it does not stand", element)
}
