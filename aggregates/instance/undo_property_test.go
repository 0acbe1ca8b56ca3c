package instance_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

const undoableService = "type: service, job: j, undo: {job: u, attempts: 2, inputs: {stamp: stamp}}"

var undoingLeaves = []string{
	"", "", "", "type: compensate", "type: timer, after: 1h", "type: set, values: {d: '" + dear + "'}",
	undoableService, undoableService, undoableService, undoableService, `each: {over: "2"}, ` + undoableService,
}

// undoer plays workers too, and keeps its own account of their work. Each job is completed with the next stamp.
type undoer struct {
	*player
	fail func(format string, args ...any)
	// standing holds the node of each stamp that has not been undone.
	standing map[int]string
	stamps   int
	// undone holds the stamps that were undone since the last reason to, and audited how much history has been seen.
	undone  []int
	audited int
	inHand  bool
}

// jobs are those that a worker could hold or ask for.
func (u *undoer) jobs() []events.VisitID {
	ids := append(u.cutShort(), u.lastUndo().Visit)
	for _, v := range u.state.Visits {
		ids = append(ids, v.Visit)
	}
	return slices.DeleteFunc(ids, func(id events.VisitID) bool {
		v := u.state.JobVisit(id)
		return v == nil || v.Job == nil
	})
}

// work leases a job, and may then complete it, fail it if it is an undo or comes late, or let its lease run out.
func (u *undoer) work(id events.VisitID) {
	job, lease := u.state.JobVisit(id).Job, instance.Lease{Visit: id, Hash: "x"}
	u.try(instance.RootActor, instance.ActivateJob{Visit: id, Type: job.Type, LeaseHash: "x", For: time.Minute})
	switch roll := u.IntN(8); {
	case roll < 3:
	case roll == 3:
		u.now = u.now.Add(time.Minute)
		u.try(instance.SystemActor, instance.FireTimer{Visit: id})
	case roll == 4 && u.state.Visit(id) == nil:
		u.try(instance.RootActor, instance.FailJob{Lease: lease})
	case job.Type == "u":
		if _, err := u.do(instance.RootActor, instance.CompleteJob{Lease: lease}); err == nil {
			u.takeBack(job.Inputs["stamp"].(int))
		}
	default:
		complete := instance.CompleteJob{Lease: lease, Variables: model.Variables{"stamp": u.stamps + 1}}
		if _, err := u.do(instance.RootActor, complete); err == nil {
			u.stamps++
			u.standing[u.stamps] = job.Node
		}
	}
}

func (u *undoer) takeBack(stamp int) {
	if _, stands := u.standing[stamp]; !stands {
		u.fail("%d is undone twice", stamp)
	}
	delete(u.standing, stamp)
}

// audit holds the new events to the rules.
func (u *undoer) audit() {
	for _, e := range u.history[u.audited:] {
		switch f := e.Fact.(type) {
		case *events.UndoOwed:
			u.undone = nil
		case *events.UndoBegan:
			if u.inHand || len(u.cutShort()) > 0 {
				u.fail("%q is undone beside other work", f.Node)
			}
			stamp := u.state.JobVisit(f.Visit).Job.Inputs["stamp"].(int)
			if len(u.undone) > 0 && stamp > slices.Min(u.undone) {
				u.fail("%d is undone after %v", stamp, u.undone)
			}
			u.inHand, u.undone = true, append(u.undone, stamp)
		case *events.UndoEnded:
			u.inHand = false
		case *events.JobOffered:
			if f.Type == "j" && !repeats(u.graph.Node(f.Node)) && u.stands(f.Node) {
				u.fail("%q runs again before it was undone", f.Node)
			}
		}
	}
	u.audited = len(u.history)
}

func (u *undoer) stands(node string) bool {
	for _, at := range u.standing {
		if at == node {
			return true
		}
	}
	return false
}

func repeats(n *graph.Node) bool { return n != nil && (n.Each != nil || repeats(n.Parent)) }

func (u *undoer) step(meddles bool) {
	jobs := u.jobs()
	switch roll := u.IntN(40); {
	case len(u.state.Incidents) > 0 && roll < 10:
		u.try(instance.RootActor, instance.Retry{})
	case len(jobs) > 0 && roll < 20:
		u.work(jobs[u.IntN(len(jobs))])
	case u.state.Ended():
	case meddles && roll == 20:
		u.try(instance.RootActor, instance.Cancel{})
	case meddles && roll > 30 && u.mayMeddle():
		u.meddle()
	default:
		u.advance(model.Approve)
	}
	u.audit()
}

// mayMeddle keeps from a line that leads back, which does work again without undoing it.
func (u *undoer) mayMeddle() bool {
	return !slices.ContainsFunc(u.state.Items,
		func(item instance.Item) bool { return len(u.graph.Node(item.Node).Out) > 1 })
}

func TestEachCompletedNodeIsUndoneOnceAndInOrder(t *testing.T) {
	seen := map[string]bool{}
	for seed := range seedCount() {
		random := rand.New(rand.NewPCG(uint64(seed), 3))
		s := &sketcher{Rand: random, leaves: undoingLeaves}
		last := "start"
		for range 3 {
			in, out := s.block("", seed%3)
			s.line(last, in, "")
			last = out
		}
		s.line(last, "last > end", "")
		g := graph.Compile(sketch(t, s.rows))
		u := &undoer{player: &player{world: newWorld(t, g), Rand: random, leavesJobs: true}, standing: map[int]string{}}
		u.fail = func(format string, args ...any) {
			t.Fatalf("seed %d: %s\n%s\n\n%s", seed, fmt.Sprintf(format, args...), strings.Join(s.rows, "\n"),
				strings.Join(u.story, "\n"))
		}
		runOut := func() {
			for step := 0; !u.state.Ended() || u.state.IsUndoing(); step++ {
				u.step(step < 150)
				if step > 10_000 {
					u.fail("it does not end: %+v", u.state.Present(g, 0))
				}
			}
		}
		u.start()
		u.audit()
		runOut()
		if u.state.Status() == api.StatusCompleted {
			u.try(instance.SystemActor, instance.UndoForCaller{})
			u.audit()
			runOut()
		}
		if len(u.standing) > 0 {
			u.fail("%v was never undone", u.standing)
		}
		if found, err := instance.WhatIf("i", u.history, g, u.world); found != nil || err != nil {
			u.fail("what-if on the same model gives %+v, %v", found, err)
		}
		for _, e := range u.history {
			seen[e.Type] = true
			if owed, owes := e.Fact.(*events.UndoOwed); owes {
				seen[string(owed.Cause)] = true
			}
		}
	}
	for _, want := range []string{
		"end", "return", "compensate", "caller", "cutShort", "JobLapsed", "UndoAwaited", "InstanceRetried",
	} {
		if !seen[want] && !testing.Short() {
			t.Errorf("no run met %q", want)
		}
	}
}
