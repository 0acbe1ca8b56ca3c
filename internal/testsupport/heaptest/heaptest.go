// Package heaptest lets a benchmark show that its memory stays flat.
package heaptest

import (
	"runtime"
	"runtime/metrics"
	"testing"
	"time"
)

// Measure also reports the most that the Go heap held alive. With cgo, Pebble's bounded caches lie outside it.
func Measure(b *testing.B, name string, work func(*testing.B)) {
	b.Run(name, func(b *testing.B) {
		runtime.GC()
		stop, peak := make(chan struct{}), make(chan uint64)
		go func() {
			live, most := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}, uint64(0)
			for {
				metrics.Read(live)
				most = max(most, live[0].Value.Uint64())
				select {
				case <-time.After(10 * time.Millisecond):
				case <-stop:
					peak <- most
					return
				}
			}
		}()
		for b.Loop() {
			work(b)
		}
		close(stop)
		b.ReportMetric(float64(<-peak)/(1<<20), "peak-MiB")
	})
}
