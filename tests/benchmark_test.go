package tests

import (
	"context"
	"fmt"
	"runtime"
	"testing"
	"time"

	"github.com/flowledger/flowledger/internal/engine"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

func onDisk(b *testing.B) node { return open(b, engine.Config{Data: b.TempDir()}) }

func (n node) fill(definitionID string, count int) {
	inParallel(n.t, count, func(int) error {
		return failure(n.StartInstance(context.Background(), api.StartInstance{DefinitionID: definitionID}))
	})
	n.catchUp()
}

func (n node) catchUp() {
	must(n.Instances(n.t.Context(), api.InstanceQuery{Paging: api.Paging{Limit: 1}}))
}

func (n node) requestLeave(count int) {
	ctx, lin, ana := context.Background(), n.As("", "lin"), n.As("", "ana")
	inParallel(n.t, count, func(int) error {
		run, err := lin.StartInstance(ctx,
			api.StartInstance{DefinitionID: "leave", Variables: model.Variables{"days": 3, "reason": "a family visit"}})
		for err == nil && len(run.WorkItems) > 0 {
			run, err = ana.Finish(ctx, run.WorkItems[0].ID, api.Finish{Comment: "ok"})
		}
		return err
	})
	n.catchUp()
}

func BenchmarkLeaveRequest(b *testing.B) {
	n := onDisk(b)
	n.deploy("leave", chain(task("manager"), task("hr")))
	b.ReportAllocs()
	b.ResetTimer()
	n.requestLeave(b.N)
}

func BenchmarkInboxPage(b *testing.B) {
	for _, items := range []int{10_000, 100_000} {
		n, groups := onDisk(b), make([]string, 50)
		for i := range groups {
			groups[i] = fmt.Sprint("g", i)
		}
		n.deploy("d",
			chain(
				model.Node{ID: "a", Type: model.Task, Candidate: model.Rules{{UserIDs: []string{"ana"}, GroupExpression: "group"}}},
			))
		inParallel(b, items, func(i int) error {
			return failure(n.StartInstance(b.Context(),
				api.StartInstance{DefinitionID: "d", Variables: model.Variables{"group": groups[i%50]}}))
		})
		n.catchUp()
		for name, person := range map[string]api.Service{"user": n.As("", "ana"), "50 groups": n.As("", "bo", groups...)} {
			b.Run(fmt.Sprintf("%s/%d", name, items), func(b *testing.B) {
				for b.Loop() {
					equal(b, len(must(person.Inbox(b.Context(), api.InboxQuery{})).Items), 50)
				}
			})
		}
	}
}

func BenchmarkCountersignOf500(b *testing.B) {
	n, signers := onDisk(b), task("a")
	signers.Mode, signers.Candidate = model.All, model.Rules{{Expression: `map(1..500, "u" + text(#))`}}
	n.deploy("d", chain(signers))
	for b.Loop() {
		run := n.begin("d")
		inParallel(b, len(run.WorkItems), func(i int) error {
			return failure(n.As("", run.WorkItems[i].Assignee).Finish(b.Context(), run.WorkItems[i].ID, api.Finish{}))
		})
		equal(b, n.settled(run.ID).Status, api.StatusCompleted)
	}
}

func BenchmarkCascade(b *testing.B) {
	for _, consumers := range []int{100, 1000} {
		b.Run(fmt.Sprint(consumers), func(b *testing.B) {
			n, round := onDisk(b), 0
			n.deploy("leaf", activity(task("a")))
			for i := range consumers {
				n.deploy(fmt.Sprint("c", i), chain(call("leaf")))
			}
			for b.Loop() {
				round++
				n.deploy("leaf", activity(task(fmt.Sprint("a", round))))
				ok(b, n.Settle(b.Context()))
			}
			equal(b, must(n.Definition(b.Context(), fmt.Sprint("c", consumers-1), api.Published)).Version, round+1)
		})
	}
}

func heapMiB() float64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc) / (1 << 20)
}

// BenchmarkDeleteDefinition also reports how late another tenant's timer fires meanwhile.
func BenchmarkDeleteDefinition(b *testing.B) {
	for b.Loop() {
		b.StopTimer()
		n := open(b, engine.Config{Data: b.TempDir(), CacheMiB: 8})
		other := node{n.Engine, n.Admin("other"), b}
		other.deploy("wait", chain(model.Node{ID: "t", Type: model.Timer, After: "500ms"}))
		n.deploy("d", chain(task("a")))
		n.fill("d", 100_000)
		b.StartTimer()
		waiting := other.begin("wait")
		ok(b, n.DeleteDefinition(b.Context(), api.DeleteDefinition{DefinitionID: "d"}))
		time.Sleep(time.Second)
		b.ReportMetric(heapMiB(), "heap-MiB")
		ended := other.settled(waiting.ID)
		b.ReportMetric(float64((ended.EndedAt.Sub(*ended.StartedAt) - 500*time.Millisecond).Milliseconds()), "timer-late-ms")
		equal(b, n.list(api.InstanceQuery{}), nil)
	}
}

// BenchmarkWaitingTimers reports the heap of an engine that has just been opened on them, and what it allocates in
// an idle second.
func BenchmarkWaitingTimers(b *testing.B) {
	for _, timers := range []int{1, 100_000} {
		b.Run(fmt.Sprint(timers), func(b *testing.B) {
			config := engine.Config{Data: b.TempDir(), Logger: quiet}
			// Not through open, whose cleanup would keep this engine's cache on the heap.
			filling := must(engine.Open(config))
			n := node{filling, filling.Admin(""), b}
			n.deploy("d", chain(model.Node{ID: "t", Type: model.Timer, After: "24h"}))
			n.fill("d", timers)
			ok(b, n.Close())
			ok(b, open(b, config).Settle(b.Context()))
			b.ReportAllocs()
			for b.Loop() {
				time.Sleep(time.Second)
			}
			b.ReportMetric(heapMiB(), "heap-MiB")
		})
	}
}

func BenchmarkLongPollWakes(b *testing.B) {
	n, done := onDisk(b), make(chan struct{})
	n.deploy("d", chain(model.Node{ID: "s", Type: model.Service, Job: "j"}))
	n.Work("", "j", func(context.Context, api.Job) (model.Variables, error) { done <- struct{}{}; return nil, nil })
	for b.Loop() {
		n.begin("d")
		<-done
	}
}

// BenchmarkRebuild also reports how many times faster it is than writing the events was.
func BenchmarkRebuild(b *testing.B) {
	const eventsEach = 12
	for _, count := range []int{100_000, 1_000_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			n := onDisk(b)
			n.deploy("leave", chain(task("manager"), task("hr")))
			began := time.Now()
			n.requestLeave(count / eventsEach)
			writing := time.Since(began)
			for b.Loop() {
				must(n.Rebuild(b.Context()))
			}
			b.ReportMetric(float64(writing)*float64(b.N)/float64(b.Elapsed()), "times-writing")
			b.ReportMetric(heapMiB(), "heap-MiB")
		})
	}
}

func BenchmarkCommandOnALongHistory(b *testing.B) {
	loop := chain(task("a"))
	loop.Lines = append(loop.Lines, model.Line{From: "a", To: "a", On: model.Reject})
	for _, count := range []int{10, 1000, 10_000} {
		config := engine.Config{Data: b.TempDir()}
		n := open(b, config)
		n.deploy("d", loop)
		run := n.begin("d")
		again := func() { run = must(n.Finish(b.Context(), run.WorkItems[0].ID, api.Finish{Outcome: model.Reject})) }
		for run.Revision < count {
			again()
		}
		b.Run(fmt.Sprint("load/", count), func(b *testing.B) {
			for b.Loop() {
				must(n.InstanceAt(b.Context(), run.ID, api.Moment{Revision: &run.Revision}))
			}
		})
		b.Run(fmt.Sprint("command/", count), func(b *testing.B) {
			for b.Loop() {
				again()
			}
		})
	}
}

func BenchmarkCommandOnManyVersions(b *testing.B) {
	for _, versions := range []int{1, 1000} {
		b.Run(fmt.Sprint(versions), func(b *testing.B) {
			n := onDisk(b)
			for i := range versions {
				n.deploy("d", chain(task(fmt.Sprint("a", i))))
			}
			for b.Loop() {
				must(n.SuspendDefinition(b.Context(), "d"))
				must(n.ActivateDefinition(b.Context(), "d"))
			}
		})
	}
}
