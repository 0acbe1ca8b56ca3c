package tests_test

import (
	"context"
	"fmt"
	"runtime"
	"testing"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/engine"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/model"
)

func onDisk(b *testing.B) Node { return Open(b, engine.Config{Data: b.TempDir()}) }

func fill(n Node, definitionID string, count int) {
	InParallel(n.T, count, func(int) error {
		return Failure(n.StartInstance(context.Background(), api.StartInstance{DefinitionID: definitionID}))
	})
	catchUp(n)
}

func catchUp(n Node) {
	Must(n.Instances(n.T.Context(), api.InstanceQuery{Paging: api.Paging{Limit: 1}}))
}

func requestLeave(n Node, count int) {
	ctx, lin, ana := context.Background(), n.As("", "lin"), n.As("", "ana")
	InParallel(n.T, count, func(int) error {
		run, err := lin.StartInstance(ctx,
			api.StartInstance{DefinitionID: "leave", Variables: model.Variables{"days": 3, "reason": "a family visit"}})
		for err == nil && len(run.WorkItems) > 0 {
			run, err = ana.Finish(ctx, run.WorkItems[0].ID, api.Finish{Comment: "ok"})
		}
		return err
	})
	catchUp(n)
}

func BenchmarkLeaveRequest(b *testing.B) {
	n := onDisk(b)
	n.Deploy("leave", Chain(Task("manager"), Task("hr")))
	b.ReportAllocs()
	b.ResetTimer()
	requestLeave(n, b.N)
}

func BenchmarkInboxPage(b *testing.B) {
	for _, items := range []int{10_000, 100_000} {
		n, groups := onDisk(b), make([]string, 50)
		for i := range groups {
			groups[i] = fmt.Sprint("g", i)
		}
		n.Deploy("d",
			Chain(
				model.Node{ID: "a", Type: model.Task, Candidate: model.Rules{{UserIDs: []string{"ana"}, GroupExpression: "group"}}},
			))
		InParallel(b, items, func(i int) error {
			return Failure(n.StartInstance(b.Context(),
				api.StartInstance{DefinitionID: "d", Variables: model.Variables{"group": groups[i%50]}}))
		})
		catchUp(n)
		for name, person := range map[string]api.Service{"user": n.As("", "ana"), "50 groups": n.As("", "bo", groups...)} {
			b.Run(fmt.Sprintf("%s/%d", name, items), func(b *testing.B) {
				for b.Loop() {
					Equal(b, len(Must(person.Inbox(b.Context(), api.InboxQuery{})).Items), 50)
				}
			})
		}
	}
}

func BenchmarkCountersignOf500(b *testing.B) {
	n, signers := onDisk(b), Task("a")
	signers.Mode, signers.Candidate = model.All, model.Rules{{Expression: `map(1..500, "u" + text(#))`}}
	n.Deploy("d", Chain(signers))
	for b.Loop() {
		run := n.Begin("d")
		InParallel(b, len(run.WorkItems), func(i int) error {
			return Failure(n.As("", run.WorkItems[i].Assignee).Finish(b.Context(), run.WorkItems[i].ID, api.Finish{}))
		})
		Equal(b, n.Settled(run.ID).Status, api.StatusCompleted)
	}
}

func BenchmarkCascade(b *testing.B) {
	for _, consumers := range []int{100, 1000} {
		b.Run(fmt.Sprint(consumers), func(b *testing.B) {
			n, round := onDisk(b), 0
			n.Deploy("leaf", Activity(Task("a")))
			for i := range consumers {
				n.Deploy(fmt.Sprint("c", i), Chain(Call("leaf")))
			}
			for b.Loop() {
				round++
				n.Deploy("leaf", Activity(Task(fmt.Sprint("a", round))))
				OK(b, n.Settle(b.Context()))
			}
			Equal(b, Must(n.Definition(b.Context(), fmt.Sprint("c", consumers-1), api.Published)).Version, round+1)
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
		n := Open(b, engine.Config{Data: b.TempDir(), CacheMiB: 8})
		other := n.In("other")
		other.Deploy("wait", Chain(model.Node{ID: "t", Type: model.Timer, After: "500ms"}))
		n.Deploy("d", Chain(Task("a")))
		fill(n, "d", 100_000)
		b.StartTimer()
		waiting := other.Begin("wait")
		OK(b, n.DeleteDefinition(b.Context(), api.DeleteDefinition{DefinitionID: "d"}))
		time.Sleep(time.Second)
		b.ReportMetric(heapMiB(), "heap-MiB")
		ended := other.Settled(waiting.ID)
		b.ReportMetric(float64((ended.EndedAt.Sub(*ended.StartedAt) - 500*time.Millisecond).Milliseconds()), "timer-late-ms")
		Equal(b, n.List(api.InstanceQuery{}), nil)
	}
}

// BenchmarkWaitingTimers reports the heap of an engine that has just been opened on them, and what it allocates in
// an idle second.
func BenchmarkWaitingTimers(b *testing.B) {
	for _, timers := range []int{1, 100_000} {
		b.Run(fmt.Sprint(timers), func(b *testing.B) {
			config := engine.Config{Data: b.TempDir(), Logger: Quiet}
			// Not through Open, whose cleanup would keep this engine's cache on the heap.
			filling := Must(engine.Open(config))
			n := Node{Engine: filling, Service: filling.Admin(""), T: b}
			n.Deploy("d", Chain(model.Node{ID: "t", Type: model.Timer, After: "24h"}))
			fill(n, "d", timers)
			OK(b, n.Close())
			OK(b, Open(b, config).Settle(b.Context()))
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
	n.Deploy("d", Chain(model.Node{ID: "s", Type: model.Service, Job: "j"}))
	n.Work("", "j", func(context.Context, api.Job) (model.Variables, error) { done <- struct{}{}; return nil, nil })
	for b.Loop() {
		n.Begin("d")
		<-done
	}
}

// BenchmarkRebuild also reports how many times faster it is than writing the events was.
func BenchmarkRebuild(b *testing.B) {
	const eventsEach = 12
	for _, count := range []int{100_000, 1_000_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			n := onDisk(b)
			n.Deploy("leave", Chain(Task("manager"), Task("hr")))
			began := time.Now()
			requestLeave(n, count/eventsEach)
			writing := time.Since(began)
			for b.Loop() {
				Must(n.Rebuild(b.Context()))
			}
			b.ReportMetric(float64(writing)*float64(b.N)/float64(b.Elapsed()), "times-writing")
			b.ReportMetric(heapMiB(), "heap-MiB")
		})
	}
}

func BenchmarkCommandOnALongHistory(b *testing.B) {
	loop := Chain(Task("a"))
	loop.Lines = append(loop.Lines, model.Line{From: "a", To: "a", On: model.Reject})
	for _, count := range []int{10, 1000, 10_000} {
		config := engine.Config{Data: b.TempDir()}
		n := Open(b, config)
		n.Deploy("d", loop)
		run := n.Begin("d")
		again := func() { run = Must(n.Finish(b.Context(), run.WorkItems[0].ID, api.Finish{Outcome: model.Reject})) }
		for run.Revision < count {
			again()
		}
		b.Run(fmt.Sprint("load/", count), func(b *testing.B) {
			for b.Loop() {
				Must(n.InstanceAt(b.Context(), run.ID, api.Moment{Revision: &run.Revision}))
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
				n.Deploy("d", Chain(Task(fmt.Sprint("a", i))))
			}
			for b.Loop() {
				Must(n.SuspendDefinition(b.Context(), "d"))
				Must(n.ActivateDefinition(b.Context(), "d"))
			}
		})
	}
}
