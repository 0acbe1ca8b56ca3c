package audit

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/metrics"
	"testing"
	"time"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/stores/log/logtest"
)

// BenchmarkWholeLog has instances of 10 events in an embedded log. Run it with -benchtime 1x.
func BenchmarkWholeLog(b *testing.B) {
	for _, size := range []int{100_000, 1_000_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			log, path := openLog(b, ""), filepath.Join(b.TempDir(), "backup")
			for n := 0; n < size/10; {
				var h history
				for ; len(h) < 2000; n++ {
					stream := events.Stream(fmt.Sprintf("default/instance/%026d", n))
					h = append(h, logtest.Batch(stream, 0, 5), logtest.Batch(stream, 5, 5))
				}
				must(b, log.AppendAll(b.Context(), h.rehashed()))
			}
			Measure(b, "verify", func(b *testing.B) {
				if verdict, err := Verify(b.Context(), log, nil); !verdict.OK || verdict.Events != size {
					b.Fatal(verdict, err)
				}
			})
			Measure(b, "backup", func(b *testing.B) {
				file, err := os.Create(path)
				must(b, err)
				defer file.Close()
				must(b, Backup(b.Context(), log, file))
			})
			Measure(b, "restore", func(b *testing.B) {
				file, err := os.Open(path)
				must(b, err)
				defer file.Close()
				must(b, Restore(b.Context(), file, openLog(b, ""), FileStores{}, nil))
			})
		})
	}
}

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
