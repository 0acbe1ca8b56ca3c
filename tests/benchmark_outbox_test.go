package tests_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/base/signal"
	"github.com/flowledger/flowledger/internal/engine"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
)

// noticesOfLeave is how many notices each request of requestLeave makes.
const noticesOfLeave = 6

func withLeave(b *testing.B) Node {
	n := Open(b, engine.Config{Data: b.TempDir(), Outbound: Loopback})
	n.Deploy("leave", Chain(Task("manager"), Task("hr")))
	return n
}

// BenchmarkNotices times requests until a quick receiver has all their notices. The engine, its clients and the
// receiver share the process.
func BenchmarkNotices(b *testing.B) {
	var taken atomic.Int64
	var arrived signal.Signal
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		taken.Add(1)
		arrived.Notify()
	}))
	defer receiver.Close()
	n := withLeave(b)
	Must(n.PutWebhook(b.Context(), "w", api.PutWebhook{URL: receiver.URL}))
	b.ResetTimer()
	requestLeave(n, b.N)
	OK(b, arrived.Until(b.Context(), func() bool { return taken.Load() >= int64(noticesOfLeave*b.N) }))
	b.ReportMetric(float64(taken.Load())/b.Elapsed().Seconds(), "notices/s")
}

// BenchmarkDeadReceiver times requests after 100,000 notices, which either nobody wants or a receiver that refuses
// connections is waiting for.
func BenchmarkDeadReceiver(b *testing.B) {
	for _, webhook := range []string{"none", "dead"} {
		b.Run(webhook, func(b *testing.B) {
			n := withLeave(b)
			if webhook == "dead" {
				gone := httptest.NewServer(nil)
				gone.Close()
				Must(n.PutWebhook(b.Context(), "w", api.PutWebhook{URL: gone.URL}))
			}
			requestLeave(n, 100_000/noticesOfLeave+1)
			const requests = 10_000
			for b.Loop() {
				requestLeave(n, requests)
			}
			b.ReportMetric(float64(requests*b.N)/b.Elapsed().Seconds(), "requests/s")
			b.ReportMetric(heapMiB(), "heap-MiB")
			if webhook == "dead" {
				Equal(b, Must(n.Webhook(b.Context(), "w")).Deliveries.More, true)
			}
		})
	}
}
