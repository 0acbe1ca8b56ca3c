package instance_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// started is an instance that has run to its first wait.
func started(t *testing.T, m *model.Model, variables model.Variables) *world {
	t.Helper()
	w := newWorld(t, graph.Compile(m))
	if _, err := w.do("lin", instance.Create{Origin: events.Origin{Starter: "lin", Variables: variables}}); err != nil {
		t.Fatal(err)
	}
	w.runOn()
	return w
}

// chain leads from a start through copies of a node to an end.
func chain(count int, node model.Node) *model.Model {
	m := &model.Model{Nodes: []model.Node{{ID: "start", Type: model.Start}}}
	for i := range count + 1 {
		node.ID = fmt.Sprint("n", i)
		if i == count {
			node = model.Node{ID: "end", Type: model.End}
		}
		m.Lines = append(m.Lines, model.Line{From: m.Nodes[i].ID, To: node.ID})
		m.Nodes = append(m.Nodes, node)
	}
	return m
}

func set(source model.Expression) model.Node {
	return model.Node{Type: model.Set, Values: map[string]model.Expression{"v": source}}
}

func people(count int) []string {
	ids := make([]string, count)
	for i := range ids {
		ids[i] = fmt.Sprint("user-", i)
	}
	return ids
}

func TestWorkThatIsOnlyLongGoesOnInFurtherAppends(t *testing.T) {
	if testing.Short() {
		t.Skip("each case writes megabytes")
	}
	fan := sketch(t, []string{"start: {split: and}", "merge: {type: gateway}", "start > merge > end"})
	for _, id := range people(900) {
		fan.Nodes = append(fan.Nodes, model.Node{ID: id, Type: model.Gateway})
		fan.Lines = append(fan.Lines, model.Line{From: "start", To: id}, model.Line{From: id, To: "merge"})
	}
	countersign := model.Node{Type: model.Task, Mode: model.All, Candidate: model.Rules{{UserIDs: people(1000)}}}
	countersign.Each = &model.Each{Over: "3"}
	for name, c := range map[string]struct {
		model *model.Model
		// waiting is how many visits and items are open at the end.
		waiting int
	}{
		"the longest chain":       {chain(model.MaxNodes-2, set("(v ?? 0) + 1")), 0},
		"a chain of large values": {chain(12, set(`repeat("x", 250000)`)), 0},
		"a chain of dear steps":   {chain(5, set("len(1..900000)")), 0},
		"branches that merge":     {fan, 0},
		"large tasks":             {chain(1, countersign), 1 + 3 + 3000},
		"jobs with large inputs": {sketch(t, []string{
			`a: {type: service, job: j, each: {over: "12"}, inputs: {v: 'repeat("x", 200000)'}}`, "start > a > end",
		}), 1 + 12},
		"a short loop in each run": {sketch(t, []string{
			`box: {each: {over: "250", sequential: true}, locals: {n: "0"}}`, "box.s: {type: set, values: {n: n + 1}}",
			"start > box > end", "box.start > box.s > box.s {condition: n < 4}", "box.s > box.end {default: true}",
		}), 0},
	} {
		t.Run(name, func(t *testing.T) {
			w := started(t, c.model, nil)
			waiting := len(w.state.Visits) + len(w.state.Items)
			if len(w.state.Incidents) > 0 || waiting != c.waiting || w.state.Ended() != (c.waiting == 0) {
				t.Fatalf("it is %s, %d wait, and its incidents are %v", w.state.Status(), waiting,
					w.state.Present(w.graph, 0).Incidents)
			}
			if w.count("RunPaused") == 0 {
				t.Error("it never paused, so it shows nothing")
			}
		})
	}
}

func (w *world) count(eventType string) (count int) {
	for _, e := range w.history {
		if e.Type == eventType {
			count++
		}
	}
	return count
}

func TestALoopWritesLittleBeforeItsIncident(t *testing.T) {
	if testing.Short() {
		t.Skip("each case writes megabytes")
	}
	for name, rows := range map[string][]string{
		"with two ways in": {
			"a: {type: gateway}", "b: {type: gateway}", "start > a > b > a", `start > b {condition: "false"}`,
		},
		"around a long list": {`box: {each: {over: "600"}}`, "start > box > box", "box.start > box.end"},
		"that multiplies":    {"a: {type: gateway, split: and}", "b: {type: gateway}", "start > a > b > a > a"},
		"of a billion runs":  {`box: {each: {over: "1000000000", sequential: true}}`, "start > box", "box.start > box.end"},
	} {
		t.Run(name, func(t *testing.T) {
			w := started(t, sketch(t, rows), nil)
			incidents := w.state.Present(w.graph, 0).Incidents
			if len(incidents) == 0 || !strings.Contains(incidents[0].Message, "loop") || w.count("RunPaused") > 3 {
				t.Fatalf("after %d pauses its incidents are %.300v", w.count("RunPaused"), incidents)
			}
		})
	}
}

func TestEvenWorkThatWouldEndFillsOnlySoManyAppends(t *testing.T) {
	m := chain(4, set("len(1..500000)"))
	w := newWorld(t, graph.Compile(m))
	if _, err := w.do("lin", instance.Create{}); err != nil {
		t.Fatal(err)
	}
	// The run is moved on to its last append, which spares the work of those before.
	for _, state := range []*instance.State{w.state, w.replayed} {
		if err := state.Apply(&events.RunPaused{From: 1, Appends: instance.MaxAppends - 1}, w.now, ""); err != nil {
			t.Fatal(err)
		}
	}
	appends := w.runOn()
	incidents := w.state.Present(w.graph, 0).Incidents
	if len(appends) != 2 || len(incidents) != 1 || !strings.Contains(incidents[0].Message, "filled 64 appends") {
		t.Fatalf("after %d more appends its incidents are %v", len(appends), incidents)
	}
	if _, err := w.do(instance.RootActor, instance.Retry{}); err != nil || len(w.state.Incidents) > 0 {
		t.Fatalf("a retry does not go on: %v", err)
	}
}

func TestManyIncidentsAreSpreadOverAppends(t *testing.T) {
	if testing.Short() {
		t.Skip("it writes megabytes")
	}
	w := started(t, sketch(t, []string{
		`a: {type: service, job: j, each: {over: "1500"}, inputs: {v: 'n + 1', w: 'repeat("x", 400)'}}`, "start > a > end",
	}), nil)
	for _, command := range []instance.Command{instance.Patch{Variables: model.Variables{"n": 1}}, instance.Retry{}} {
		if len(w.state.Incidents) != 1500 {
			t.Fatalf("it has %d incidents", len(w.state.Incidents))
		}
		if _, err := w.do(instance.RootActor, command); err != nil {
			t.Fatal(err)
		}
	}
	if len(w.runOn()) == 0 || w.count("JobOffered") != 1500 || w.state.Status() != api.StatusRunning {
		t.Fatalf("it is %s, with %d jobs", w.state.Status(), w.count("JobOffered"))
	}
}

func TestNoAnswerRepeatsALargePartForEveryItem(t *testing.T) {
	const limit = 8 << 20
	long := strings.Repeat("x", 250_000)
	many := make([]string, instance.MaxPeople)
	for i := range many {
		many[i] = fmt.Sprintf("%0100d", i)
	}
	for name, edit := range map[string]func(task *model.Node){
		"a form":     func(task *model.Node) { task.Form.Fields[0].Label = long },
		"an address": func(task *model.Node) { task.Form.URL = strings.Repeat("{businessKey}", 4) },
		"candidates": func(task *model.Node) {
			task.Deadline = &model.Deadline{After: "1h", Then: model.ThenEscalate, To: model.Rules{{UserIDs: many}}}
		},
	} {
		t.Run(name, func(t *testing.T) {
			task := model.Node{Type: model.Task, Mode: model.All, Candidate: model.Rules{{UserIDs: people(400)}}}
			task.Form = &model.Form{Fields: []model.Field{{Name: "x"}}}
			edit(&task)
			w := newWorld(t, graph.Compile(chain(1, task)))
			origin := events.Origin{Name: long[:instance.MaxTextBytes], BusinessKey: long[:instance.MaxTextBytes-1000]}
			if _, err := w.do("lin", instance.Create{Origin: origin}); err != nil {
				t.Fatal(err)
			}
			w.now = w.now.Add(time.Hour)
			if _, err := w.do(instance.SystemActor, instance.FireTimer{Visit: w.state.Visits[0].Visit}); err != nil {
				t.Fatal(err)
			}
			shown := w.state.Present(w.graph, 0)
			for _, answer := range []any{shown, w.state.Trail(w.graph)} {
				if data, err := json.Marshal(answer); err != nil || len(data) > limit {
					t.Errorf("a %T takes %d bytes: %v", answer, len(data), err)
				}
			}
			last := w.state.PresentItem(&w.state.Items[399], w.env(instance.RootActor))
			for _, whole := range []api.WorkItem{shown.WorkItems[0], last} {
				if whole.Form == nil || whole.Form.Fields[0].Label != task.Form.Fields[0].Label ||
					whole.InstanceName != origin.Name || task.Deadline != nil && len(whole.Candidates.UserIDs) != len(many) {
					t.Errorf("item %s is not whole", whole.ID)
				}
			}
		})
	}
}

func TestALargeTaskWithAnOrdinaryFormIsAnsweredWhole(t *testing.T) {
	task := model.Node{Type: model.Task, Mode: model.All, Candidate: model.Rules{{UserIDs: people(1000)}}}
	task.Form = &model.Form{URL: "/f/{workItemId}", Fields: []model.Field{{Name: "x", Label: strings.Repeat("x", 2000)}}}
	w := started(t, chain(1, task), nil)
	shown := w.state.Present(w.graph, 0)
	if got, want := asJSON(shown.WorkItems[999]), asJSON(w.state.Items[999].Present(&shown, w.graph)); got != want {
		t.Errorf("got %.300s", got)
	}
}

func TestATrailsPagesAddUpToIt(t *testing.T) {
	w := started(t, chain(5, model.Node{Type: model.Gateway}), nil)
	var pages []api.Visit
	for more := true; more; {
		var page []api.Visit
		page, more = w.state.TrailPage(w.graph, len(pages), 3)
		pages = append(pages, page...)
	}
	if len(pages) != 7 || asJSON(pages) != asJSON(w.state.Trail(w.graph)) {
		t.Errorf("the pages are %s", asJSON(pages))
	}
}
