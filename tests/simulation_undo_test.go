package tests_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/flowledger/flowledger/api"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/model"
	"github.com/flowledger/flowledger/projections/work"
)

// undoSimulation has workers, approvers and starters meet the simulation's faults. Each request does one thing at a
// time, in itself and in its children, so its work must come and go as on a stack.
type undoSimulation struct {
	*simulation
	// done holds the marks of the jobs whose completion was answered. undone counts, by the mark that their inputs
	// held, the undos of which that is so.
	done   []string
	undone map[string]int
}

func simulateUndoing(t *testing.T, seed int, plant string) (violations []string) {
	synctest.Test(t, func(t *testing.T) {
		s := &undoSimulation{undone: map[string]int{}, simulation: &simulation{
			Cluster: NewCluster(t, nodesFor(plant)), random: rand.New(rand.NewPCG(uint64(seed), 1)), plant: plant,
		}}
		s.deploy()
		for range 4 {
			s.Inject(s.fault)
			var clients sync.WaitGroup
			for range 2 {
				clients.Go(func() { s.repeat(5, func() { s.work("do") }) })
				clients.Go(func() { s.repeat(2, func() { s.work("undo") }) })
				clients.Go(func() { s.repeat(2, s.decide) })
			}
			clients.Wait()
			Pass(time.Duration(s.intN(1500)) * time.Millisecond)
			s.Restart(s.intN(len(s.Nodes)))
			if s.intN(4) == 0 {
				OK(t, s.Views.Clear(t.Context(), work.Projection.Space()))
			}
		}
		s.Heal()
		violations = s.check()
	})
	return violations
}

func (s *undoSimulation) deploy() {
	n := s.Nodes[0]
	n.Deploy("leaf", Activity(Undoable("l1"), Undoable("l2")))
	n.Deploy("middle", Activity(Call("leaf"), Task("inner")))
	n.Deploy("root", Chain(Undoable("r1"), Task("first"), Undoable("r2"), Call("middle"), Undoable("r3"), Task("last")))
	// They begin at every stage, so that a short run meets each.
	for steps := range 8 {
		n.Begin("root")
		for range steps % 4 {
			s.work("do")
			for _, item := range Must(n.WorkItems(s.T.Context(), api.WorkItemQuery{Status: api.ItemOpen})).Items {
				if item.Node != "last" {
					Must(n.Finish(s.T.Context(), item.ID, api.Finish{}))
				}
			}
		}
	}
}

func (*undoSimulation) repeat(times int, do func()) {
	for range times {
		do()
	}
}

// work does one job, takes its time over it, and sometimes fails. It reports whether there was one.
func (s *undoSimulation) work(jobType string) bool {
	var jobs []api.Job
	_, _ = s.insist(func(ctx context.Context, n Node, _ string) (err error) {
		jobs, err = n.ActivateJobs(ctx, api.ActivateJobs{Type: jobType, Lease: "2s", Wait: "100ms"})
		return err
	})
	if len(jobs) == 0 {
		return false
	}
	job, fails := jobs[0], s.intN(8) == 0
	time.Sleep(time.Duration(s.intN(200)) * time.Millisecond)
	mark, err := s.insist(func(ctx context.Context, n Node, mark string) error {
		if fails {
			return Failure(
				n.FailJob(ctx, job.ID, api.FailJob{Lease: job.Lease, Error: map[string]string{"undo": "NO"}[jobType]}),
			)
		}
		result := api.CompleteJob{Lease: job.Lease}
		if jobType == "do" {
			result.Variables = model.Variables{"ref": mark}
		}
		return Failure(n.CompleteJob(ctx, job.ID, result))
	})
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case fails || err != nil:
	case jobType == "do":
		s.done = append(s.done, mark)
	default:
		ref, _ := job.Inputs["ref"].(string) // A log that loses may have lost it.
		s.undone[ref]++
	}
	return true
}

// decide does something to a request. Refusals are part of the game: others act at the same time.
func (s *undoSimulation) decide() {
	var runs api.Page[api.Instance]
	_, _ = s.insist(func(ctx context.Context, n Node, _ string) (err error) {
		runs, err = n.Instances(ctx, api.InstanceQuery{Status: api.StatusRunning})
		return err
	})
	if len(runs.Items) == 0 {
		return
	}
	id, roll := runs.Items[s.intN(len(runs.Items))].ID, s.intN(8)
	time.Sleep(time.Duration(s.intN(400)) * time.Millisecond)
	_, _ = s.insist(func(ctx context.Context, n Node, _ string) error {
		run, err := n.Instance(ctx, id)
		switch {
		case err != nil:
			return err
		case len(run.WorkItems) == 0 && roll < 3:
			return Failure(n.CancelInstance(ctx, run.RootID, ""))
		case len(run.WorkItems) == 0:
			return nil
		case roll < 2:
			return Failure(n.Finish(ctx, run.WorkItems[0].ID, api.Finish{Outcome: model.Reject}))
		case roll < 6 && run.ParentID == "":
			to := map[string]string{"first": "start", "last": "first"}[run.WorkItems[0].Node]
			return Failure(n.Return(ctx, run.WorkItems[0].ID, api.Handover{To: to}))
		}
		return Failure(n.Finish(ctx, run.WorkItems[0].ID, api.Finish{}))
	})
}

// windUp cancels what still runs, and works and retries until nothing is left to undo.
func (s *undoSimulation) windUp() (left []string) {
	n, ctx := s.Nodes[0], s.T.Context()
	Pass(8 * time.Second)
	for _, run := range n.List(api.InstanceQuery{Top: true}) {
		if run.EndedAt == nil {
			Must(n.CancelInstance(ctx, run.ID, ""))
		}
	}
	for range 40 {
		for range 100 {
			if !s.work("undo") {
				break
			}
		}
		Pass(time.Second)
		left = nil
		for _, listed := range n.List(api.InstanceQuery{}) {
			run := Must(n.Instance(ctx, listed.ID))
			left = append(left, run.Undoing...)
			if len(run.Incidents) > 0 {
				Must(n.RetryInstance(ctx, run.ID))
			}
		}
		if len(left) == 0 {
			break
		}
	}
	return left
}

func (s *undoSimulation) check() (violations []string) {
	violated := func(format string, args ...any) { violations = append(violations, fmt.Sprintf(format, args...)) }
	defer func() {
		if cause := recover(); cause != nil {
			violated("a query failed: %v", cause)
		}
	}()
	if left := s.windUp(); len(left) > 0 || s.stuck.Load() {
		violated("stuck: %v are never undone", left)
	}
	standing := s.checkOrder(violated)
	for _, mark := range s.done {
		if times := s.undone[mark]; times > 1 || times == 0 != standing[mark] {
			violated("lost or twice: %s is undone %d times", mark, times)
		}
	}
	return violations
}

// checkOrder follows each request's stack through the log, and gives the work that rightly stands: that of requests
// which were completed.
func (s *undoSimulation) checkOrder(violated func(string, ...any)) (standing map[string]bool) {
	type piece struct{ node, mark string }
	n := s.node(1)
	roots, completed := map[string]string{}, map[string]bool{}
	for _, run := range n.List(api.InstanceQuery{}) {
		roots[run.ID], completed[run.ID] = run.RootID, run.Status == api.StatusCompleted
	}
	stacks, undoing := map[string][]piece{}, map[string]bool{}
	for _, e := range n.Feed(api.EventQuery{}) {
		var data struct {
			Node, Type string
			Variables  struct{ Ref string }
		}
		OK(s.T, json.Unmarshal(e.Data, &data))
		root := roots[e.Stream[strings.LastIndex(e.Stream, "/")+1:]]
		stack := stacks[root]
		switch {
		case e.Type == "JobActivated" && data.Type == "undo":
			undoing[root] = true
			if len(stack) == 0 || stack[len(stack)-1].node != data.Node {
				violated("out of order: %s is undone while %v stands", data.Node, stack)
				return nil
			}
		case e.Type == "JobCompleted" && data.Variables.Ref == "":
			stacks[root], undoing[root] = stack[:len(stack)-1], false
		case e.Type == "JobCompleted":
			if undoing[root] || slices.ContainsFunc(stack, func(p piece) bool { return p.node == data.Node }) {
				violated("out of order: %s is done before %v is undone", data.Node, stack)
			}
			stacks[root] = append(stack, piece{data.Node, data.Variables.Ref})
		}
	}
	standing = map[string]bool{}
	for root, stack := range stacks {
		if !completed[root] && len(stack) > 0 {
			violated("lost: %v stands in %s", stack, root)
		}
		for _, p := range stack {
			standing[p.mark] = true
		}
	}
	return standing
}

func TestEachCompletedNodeIsUndoneOnceAndInOrderWhateverFails(t *testing.T) {
	count := max(*seeds/25, 4) // Each run is as long as many of the other simulation.
	if testing.Short() {
		count = min(count, 2)
	}
	for seed := range count {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			for _, violation := range simulateUndoing(t, seed, "") {
				t.Error(violation)
			}
		})
	}
}

func TestTheSimulationOfUndoingFindsALogThatLoses(t *testing.T) {
	for seed := range 10 {
		if len(simulateUndoing(t, seed, "append")) > 0 {
			return
		}
	}
	t.Error("no run reported anything")
}
