package tests_test

import (
	"flag"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/engine"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/model"
)

var erasureLog = flag.Int("erasure-log", 100_000, "how many requests the log of BenchmarkErasure holds")

// BenchmarkErasure erases single requests from all over a log, and then 100,000 by retention beside 16 clients.
func BenchmarkErasure(b *testing.B) {
	const expiring = 100_000
	n, ctx, m := Open(b, engine.Config{Data: b.TempDir()}), b.Context(), Chain(Task("a"))
	m.Inputs = []model.Field{{Name: "why"}}
	n.Deploy("goes", m)
	n.Deploy("stays", m)
	request := func(definitionID, id string) error {
		start := api.StartInstance{DefinitionID: definitionID, ID: id, Variables: model.Variables{"why": newMarker()}}
		run, err := n.StartInstance(ctx, start)
		if err != nil {
			return err
		}
		return Failure(n.Finish(ctx, run.WorkItems[0].ID, api.Finish{Comment: "fine"}))
	}
	idOf, every := func(i int) string { return fmt.Sprintf("r%08d", i) }, max(1, *erasureLog/expiring)
	var next atomic.Int64
	InParallel(b, 64, func(int) (err error) {
		for i := int(next.Add(1)); i <= *erasureLog && err == nil; i = int(next.Add(1)) {
			err = request(map[bool]string{true: "goes", false: "stays"}[i%every == 0], idOf(i))
		}
		return err
	})
	OK(b, n.Settle(ctx))
	Must(n.EraseInstance(ctx, idOf(1), asked)) // It waits for the index.

	b.Run("one", func(b *testing.B) {
		for i := 1; b.Loop(); i++ {
			Must(n.EraseInstance(ctx, idOf(1+i*104_729%*erasureLog), asked))
		}
	})
	// rateDuring gives the requests a second that clients make for as long as something takes.
	rateDuring := func(work func()) float64 {
		var clients sync.WaitGroup
		var stop atomic.Bool
		var done atomic.Int64
		for range 16 {
			clients.Go(func() {
				for !stop.Load() && request("stays", "") == nil {
					done.Add(1)
				}
			})
		}
		began := time.Now()
		work()
		stop.Store(true)
		clients.Wait()
		return float64(done.Load()) / time.Since(began).Seconds()
	}
	b.Run("retention", func(b *testing.B) {
		alone, began := rateDuring(func() { time.Sleep(10 * time.Second) }), time.Now()
		beside := rateDuring(func() {
			Must(n.SetRetention(ctx, "goes", api.SetRetention{After: "1ms"}))
			for len(Must(n.Instances(ctx, api.InstanceQuery{DefinitionID: "goes", Paging: api.Paging{Limit: 1}})).Items) > 0 {
				time.Sleep(time.Second)
			}
		})
		b.ReportMetric(time.Since(began).Seconds(), "s/100k")
		b.ReportMetric(alone, "requests/s-alone")
		b.ReportMetric(beside, "requests/s-beside")
	})
}
