package instance_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"go.yaml.in/yaml/v4"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// world is one instance with a clock and a directory. After every command it
// checks that the stored events, read back, give the state that the decision reached.
type world struct {
	t      testing.TB
	graph  *graph.Graph
	now    time.Time
	groups map[string][]string
	organisation
	state    *instance.State
	replayed *instance.State
	history  []events.Event
}

func newWorld(t testing.TB, g *graph.Graph) *world {
	return &world{
		t: t, graph: g, now: time.Date(2026, time.January, 5, 9, 0, 0, 0, time.UTC),
		state:        instance.New("i"),
		organisation: organisation{successors: map[string]string{}, delegations: map[string][]instance.Delegation{}},
		replayed:     instance.New("i"), groups: map[string][]string{"leads": {"lin", "mia"}, "hr": {"ana", "bo"}},
	}
}

func (w *world) Manager(user string) (string, error) {
	return map[string]string{"lin": "mia", "max": "chief", "chief": "chief"}[user], nil
}

func (w *world) Members(group string) ([]string, error) { return w.groups[group], nil }

func (w *world) env(user string) instance.Env {
	caller := instance.Caller{ID: user, Admin: user == instance.RootActor || user == instance.SystemActor}
	for group, members := range w.groups {
		if slices.Contains(members, user) {
			caller.Groups = append(caller.Groups, group)
		}
	}
	caller.Admin = caller.Admin || user == w.admin
	caller.Delegations = w.delegations[user]
	return instance.Env{Now: w.now, Caller: caller, Graph: w.graph, Directory: w}
}

var sameState = []cmp.Option{cmpopts.EquateEmpty(), cmp.Exporter(func(reflect.Type) bool { return true })}

func (w *world) do(user string, command instance.Command) ([]events.Event, error) {
	w.t.Helper()
	facts, next, err := instance.Decide(w.state, command, w.env(user))
	if err != nil || len(facts) == 0 {
		return nil, err
	}
	batch, err := events.Chain("t/instance/i", events.Tail{Length: len(w.history)},
		events.Stamp{At: w.now, Actor: user}, facts)
	if err != nil {
		w.t.Fatal(err)
	}
	if size := events.Size(batch); size > events.MaxAppendBytes {
		w.t.Fatalf("one command wrote %d bytes", size)
	}
	for i := range batch {
		batch[i].Fact = nil
		batch[i].Fact, err = events.Decode(&batch[i])
		if err != nil {
			w.t.Fatal(err)
		}
		if err := w.replayed.Apply(batch[i].Fact, batch[i].At, batch[i].Actor); err != nil {
			w.t.Fatal(err)
		}
	}
	if !reflect.DeepEqual(next, w.replayed) {
		if difference := cmp.Diff(next, w.replayed, sameState...); difference != "" {
			w.t.Fatalf("replaying gives another state (-live +replayed):\n%s", difference)
		}
	}
	w.state, w.history = next, append(w.history, batch...)
	if migrate, ok := command.(instance.Migrate); ok {
		w.graph = migrate.Graph
	}
	return batch, nil
}

// runOn continues a run for as long as it is paused, and gives the appends.
func (w *world) runOn() (appends [][]events.Event) {
	w.t.Helper()
	for w.state.Paused() {
		batch, err := w.do(instance.SystemActor, instance.Continue{})
		if err != nil || len(appends) > 2*instance.MaxAppends {
			w.t.Fatalf("continuing for the %d. time: %v", len(appends)+1, err)
		}
		appends = append(appends, batch)
	}
	return appends
}

// lastUndo is the undo that began last, or an empty one.
func (w *world) lastUndo() events.UndoBegan {
	for _, e := range slices.Backward(w.history) {
		if began, begins := e.Fact.(*events.UndoBegan); begins {
			return *began
		}
	}
	return events.UndoBegan{}
}

// cutShort lists the jobs that were cut short, and whose workers may still report.
func (w *world) cutShort() (ids []events.VisitID) {
	for _, e := range w.history {
		if cut, cuts := e.Fact.(*events.WorkCutShort); cuts {
			ids = append(ids, cut.Visits...)
		}
	}
	return slices.DeleteFunc(ids, func(id events.VisitID) bool { return !w.state.IsCutShort(id) })
}

func fromYAML[T any](t testing.TB, text string, into *T) {
	t.Helper()
	var tree map[string]any
	err := yaml.Unmarshal([]byte(text), &tree)
	if err == nil {
		data, _ := json.Marshal(tree)
		err = json.Unmarshal(data, into)
	}
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
}

// sketch reads a model written for short. A row is a path, "a > b > c", with the keys
// of its last line after it; a node, "a: {keys}"; or the model's own keys, "{keys}".
// A node is a task for ana unless its keys or a name such as "start" or "end2" say otherwise.
// One whose name is "box.a" lies in the scope "box".
func sketch(t testing.TB, rows []string) *model.Model {
	t.Helper()
	var m model.Model
	var order []string
	nodes, lines := map[string]*model.Node{}, map[string][]model.Line{}
	node := func(id string) *model.Node {
		if nodes[id] == nil {
			nodes[id], order = &model.Node{ID: id, Type: model.Task}, append(order, id)
			if name := strings.TrimRight(id[strings.LastIndex(id, ".")+1:], "0123456789"); name == "start" || name == "end" {
				nodes[id].Type = model.NodeType(name)
			}
		}
		return nodes[id]
	}
	scopeOf := func(id string) string { return id[:max(0, strings.LastIndex(id, "."))] }
	for _, row := range rows {
		head, keys, _ := strings.Cut(row, "{")
		head, keys = strings.TrimSpace(head), "{"+keys
		if id, isNode := strings.CutSuffix(head, ":"); isNode {
			fromYAML(t, keys, node(id))
		} else if head == "" {
			fromYAML(t, keys, &m)
		} else {
			path := strings.Split(head, " > ")
			for i := range path[1:] {
				line := model.Line{From: node(path[i]).ID, To: node(path[i+1]).ID}
				if i == len(path)-2 && keys != "{" {
					fromYAML(t, keys, &line)
				}
				lines[scopeOf(line.From)] = append(lines[scopeOf(line.From)], line)
			}
		}
	}
	var inside func(scope string) []model.Node
	inside = func(scope string) (found []model.Node) {
		for _, id := range order {
			if n := *nodes[id]; scopeOf(id) == scope {
				n.Nodes, n.Lines = inside(id), lines[id]
				if n.Nodes != nil {
					n.Type = model.Scope
				} else if n.Type == model.Task && n.Candidate == nil && n.Assignee == "" {
					n.Candidate = model.Rules{{UserIDs: []string{"ana"}}}
				}
				found = append(found, n)
			}
		}
		return found
	}
	m.Nodes, m.Lines = inside(""), lines[""]
	return &m
}

func errorsOf(g *graph.Graph) (found []string) {
	for _, problem := range graph.Validate(g, model.Places{}) {
		if problem.Severity == model.SeverityError {
			found = append(found, fmt.Sprintf("%s: %s", problem.Code, problem.Message))
		}
	}
	return found
}
