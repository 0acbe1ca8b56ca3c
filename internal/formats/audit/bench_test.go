package audit

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/stores/log/logtest"
	"github.com/flowledger/flowledger/internal/testsupport/heaptest"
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
			heaptest.Measure(b, "verify", func(b *testing.B) {
				if verdict, err := Verify(b.Context(), log, nil); !verdict.OK || verdict.Events != size {
					b.Fatal(verdict, err)
				}
			})
			heaptest.Measure(b, "backup", func(b *testing.B) {
				file, err := os.Create(path)
				must(b, err)
				defer file.Close()
				must(b, Backup(b.Context(), log, file))
			})
			heaptest.Measure(b, "restore", func(b *testing.B) {
				file, err := os.Open(path)
				must(b, err)
				defer file.Close()
				must(b, Restore(b.Context(), file, openLog(b, ""), FileStores{}, nil))
			})
		})
	}
}
