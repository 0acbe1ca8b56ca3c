package logtest

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/flowledger/flowledger/events"
)

func hasFormat(t *testing.T, log events.Log, want int) {
	t.Helper()
	if format, err := log.Format(t.Context()); format != want || err != nil {
		t.Fatalf("format %d, want %d: %v", format, want, err)
	}
}

func raisingFormat(t *testing.T, open Opener) {
	log, before, after := Open(t, open), Batch("t/instance/a", 0, 2), Batch("t/instance/a", 2, 1)
	id := log.ID()
	must(t, log.Writable(t.Context()))
	Append(t, log, before)
	hasFormat(t, log, events.FirstFormat)
	for _, format := range []int{events.FormatVersion, events.FormatVersion, events.FirstFormat} {
		must(t, log.RaiseFormat(t.Context(), format))
		hasFormat(t, log, events.FormatVersion)
	}
	must(t, log.Close())

	log = Open(t, open)
	hasFormat(t, log, events.FormatVersion)
	if log.ID() != id {
		t.Errorf("id %q became %q", id, log.ID())
	}
	Same(t, All(t, log), before)
	Append(t, log, after)
	Same(t, Collect(t, log, 0, 3)(), slices.Concat(before, after))
}

func newerFormat(t *testing.T, open Opener) {
	const newer = events.FormatVersion + 1
	log := Open(t, open)
	must(t, log.RaiseFormat(t.Context(), newer))
	must(t, log.Close())
	for range 2 {
		if _, err := open(); err == nil || !strings.Contains(err.Error(), fmt.Sprint("it is in format ", newer)) {
			t.Fatal(err)
		}
	}
}

func racingFormats(t *testing.T, nodes []events.Log) {
	const highest = 9
	var raisers sync.WaitGroup
	for format := highest; format > 0; format-- {
		raisers.Go(func() {
			if err := nodes[format%len(nodes)].RaiseFormat(t.Context(), format); err != nil {
				t.Error(err)
			}
			if got, err := nodes[0].Format(t.Context()); got < format || err != nil {
				t.Errorf("format %d after a raise to %d: %v", got, format, err)
			}
		})
	}
	raisers.Wait()
	for _, log := range nodes {
		hasFormat(t, log, highest)
	}
}
