package passwords

import (
	"fmt"
	"log/slog"
	"testing"
	"time"

	"github.com/flowledger/flowledger/internal/stores"
	"github.com/flowledger/flowledger/projections"
)

func TestSharedCountsAreBoundedAndSweptAway(t *testing.T) {
	views, err := stores.OpenViews(t.Context(), stores.Memory, "", nil)
	if err != nil {
		t.Fatal(err)
	}
	defer views.Close()
	s := &sharedFailures{views: views, logger: slog.New(slog.DiscardHandler), most: 30}
	holds := func(want int) {
		t.Helper()
		all, _, err := views.Scan(t.Context(), failuresSpace, []projections.Range{{To: "\xff\xff", Limit: 1000}})
		if err != nil || len(all[0]) != want {
			t.Fatalf("%d counts are kept, want %d: %v", len(all[0]), want, err)
		}
	}
	now := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	for i := range 40 {
		s.add(t.Context(), limitsOf("t", fmt.Sprint("u", i), "192.0.2.1"), now)
	}
	holds(30)
	limits := limitsOf("t", "ana", "192.0.2.1")
	if got := s.counts(t.Context(), limits)[2].count; got != 40 {
		t.Fatalf("the address has %d wrong passwords, want 40", got)
	}
	for range 3 {
		s.add(t.Context(), limits, now.Add(time.Hour))
	}
	holds(len(limits))
}

func TestOneNetworkIsOneAddress(t *testing.T) {
	for source, want := range map[string]string{
		"192.0.2.1:7": "192.0.2.1", "::ffff:192.0.2.1": "192.0.2.1", "[2001:db8::1:2]:7": "2001:db8::/64", "@": "@",
	} {
		if got := networkOf(source); got != want {
			t.Errorf("%s counts as %s, want %s", source, got, want)
		}
	}
}
