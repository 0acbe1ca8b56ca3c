package history_test

import (
	"fmt"
	"io"
	"sync/atomic"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/flowledger/flowledger"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/flow"
	"github.com/flowledger/flowledger/internal/formats/history"
	"github.com/flowledger/flowledger/internal/testsupport/heaptest"
)

// BenchmarkWholeLogExport has approved requests in an engine on the embedded
// stores, whose caches count towards the peak. Run it with -benchtime 1x.
func BenchmarkWholeLogExport(b *testing.B) {
	for _, size := range []int64{100_000, 1_000_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			service := approvedRequests(b, size)
			for _, format := range []string{"jsonl", "csv", "xes"} {
				heaptest.Measure(b, format, func(b *testing.B) {
					if err := history.Export(b.Context(), service, format, io.Discard); err != nil {
						b.Fatal(err)
					}
				})
			}
		})
	}
}

// approvedRequests gives an engine that holds at least so many events.
func approvedRequests(b *testing.B, size int64) api.Service {
	leave := flow.Define("leave", flow.Task("review", flow.Groups("hr")))
	config := flowledger.Config{Data: b.TempDir(), CacheMiB: 16, Definitions: []flow.Definition{leave}}
	engine, err := flowledger.Open(config)
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { engine.Close() })
	service := engine.Admin("")
	var written atomic.Int64
	callers, ctx := errgroup.WithContext(b.Context())
	for range 64 {
		callers.Go(func() error {
			for written.Load() < size {
				request, err := service.StartInstance(ctx, api.StartInstance{DefinitionID: "leave"})
				if err == nil {
					request, err = service.Finish(ctx, request.WorkItems[0].ID, api.Finish{Comment: "Enjoy it"})
				}
				if err != nil {
					return err
				}
				written.Add(int64(request.Revision) + 1)
			}
			return nil
		})
	}
	if err := callers.Wait(); err != nil {
		b.Fatal(err)
	}
	if err := engine.Settle(b.Context()); err != nil {
		b.Fatal(err)
	}
	return service
}
