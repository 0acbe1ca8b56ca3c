package flow_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/flow"
	"github.com/flowledger/flowledger/model"
)

func TestAnyNestingGivesAModelWithoutProblems(t *testing.T) {
	random, tasks := rand.New(rand.NewPCG(1, 1)), 0
	var step func(depth int) flow.Step
	step = func(depth int) flow.Step {
		switch pick := random.IntN(7); {
		case depth == 0 || pick == 0:
			tasks++
			return flow.Task(fmt.Sprint("t", tasks), flow.Users("ana"))
		case pick == 1:
			return flow.Step{}
		case pick == 2:
			return flow.Sequence(step(depth-1), step(depth-1))
		case pick < 5:
			return flow.If("x", step(depth-1), step(depth-1))
		}
		return flow.Parallel(step(depth-1), step(depth-1), step(depth-1))
	}
	for range 200 {
		steps := step(4)
		d := flow.Define("d", steps)
		if problems := graph.Validate(graph.Compile(&d.Model), model.Places{}); len(problems) > 0 {
			t.Fatalf("%v in %+v", problems, d.Model.Lines)
		}
		if again := flow.Define("d", steps); !reflect.DeepEqual(d.Model, again.Model) {
			t.Fatal("the same steps gave two models")
		}
	}
}

func TestAHandlerIsKeptUnderItsServicesJobType(t *testing.T) {
	handler := func(context.Context, api.Job) (model.Variables, error) { return nil, nil }
	d := flow.Define("order", flow.Service("ship", nil, handler), flow.Service("bill", nil, nil))
	if job := d.Model.Nodes[1].Job; job != "order.ship" || d.Handlers[job] == nil || len(d.Handlers) != 1 {
		t.Fatalf("job %q, handlers %v", job, d.Handlers)
	}
}

func TestABackoffIsForTheServicesOfItsStepThatHaveNone(t *testing.T) {
	service := func(id string) flow.Step { return flow.Service(id, nil, nil) }
	d := flow.Define("d", service("a"),
		flow.Sequence(service("b").Backoff("1s"), flow.Task("c"), service("d")).Backoff("2s"))
	var got []model.Duration
	for _, node := range d.Model.Nodes[1:5] {
		got = append(got, node.Backoff)
	}
	if want := []model.Duration{"", "1s", "", "2s"}; !reflect.DeepEqual(got, want) {
		t.Fatalf("got %q", got)
	}
}

func TestTheKeysOfAStepReachOnlyTheNodesThatTakeThem(t *testing.T) {
	deadline := &model.Deadline{After: "P1D"}
	nodes := flow.Define("d", flow.Task("enter"), flow.Sequence(
		flow.Node(model.Node{ID: "wait", Type: model.Timer, After: "1h"}),
		flow.Node(
			model.Node{ID: "release", Type: model.Task, Candidate: model.Rules{flow.Departments("ops")}, Deadline: deadline},
		),
	).SkipRepeated().IfStarter(model.StarterManager).DistinctFrom("enter").Calendar("cn")).Model.Nodes
	want := []model.Node{
		{ID: "enter", Type: model.Task}, {ID: "wait", Type: model.Timer, After: "1h", Calendar: "cn"},
		{
			ID: "release", Type: model.Task, Candidate: model.Rules{{DepartmentIDs: []string{"ops"}}},
			IfRepeated: model.RepeatedSkip, IfStarter: model.StarterManager, DistinctFrom: []string{"enter"},
			Deadline: &model.Deadline{After: "P1D", Calendar: "cn"},
		},
	}
	if !reflect.DeepEqual(nodes[1:4], want) || deadline.Calendar != "" {
		t.Errorf("got %+v, and the deadline given is now %+v", nodes, deadline)
	}
}
