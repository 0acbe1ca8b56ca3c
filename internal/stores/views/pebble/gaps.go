package pebble

import (
	"slices"
	"sort"
	"sync"

	"github.com/flowledger/flowledger/projections"
)

const (
	// worthSkipping is how many deleted entries make a stretch worth remembering.
	worthSkipping = 32
	maxSplits     = 4
	maxGaps       = 4096
)

// span is the entries e with from <= e < to.
type span struct{ from, to string }

// successor is the lowest entry above one.
func successor(entry string) string { return entry + "\x00" }

// gap is a span known to hold no entry.
type gap struct {
	span
	reverse bool // it was found by a scan from the top
	splits  int  // entries added inside it since then
}

// gaps spare scans from walking deleted entries, which Pebble keeps until a
// compaction. Inboxes and timers are queues, so they pile up just where scans
// begin. Forgetting a gap costs only time.
type gaps struct {
	mu     sync.Mutex
	sorted []gap // no two overlap
}

// overlapping gives the bounds, in g.sorted, of the gaps that share an entry with a span.
func (g *gaps) overlapping(s span) (low, high int) {
	low = sort.Search(len(g.sorted), func(i int) bool { return g.sorted[i].to > s.from })
	high = sort.Search(len(g.sorted), func(i int) bool { return g.sorted[i].from >= s.to })
	return low, high
}

// around gives the spans before, between and after the gaps in a range, in its order. Some may be empty.
func (g *gaps) around(r projections.Range) []span {
	g.mu.Lock()
	defer g.mu.Unlock()
	low, high := g.overlapping(span{r.From, r.To})
	parts := make([]span, 0, high-low+1)
	from := r.From
	for _, known := range g.sorted[low:high] {
		parts, from = append(parts, span{from, known.from}), known.to
	}
	parts = append(parts, span{from, r.To})
	if r.Reverse {
		slices.Reverse(parts)
	}
	return parts
}

// note remembers a gap, merged with those that it overlaps.
func (g *gaps) note(found gap) {
	if found.from >= found.to {
		return
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if len(g.sorted) >= maxGaps {
		g.sorted = nil
	}
	low, high := g.overlapping(found.span)
	if low < high {
		found.from, found.to = min(found.from, g.sorted[low].from), max(found.to, g.sorted[high-1].to)
	}
	g.sorted = slices.Replace(g.sorted, low, high, found)
}

// fill takes new entries out of the gaps. A gap that keeps being split is where
// a queue grows, so then only the side on which its scan began is kept.
func (g *gaps) fill(entries []string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, entry := range entries {
		i := sort.Search(len(g.sorted), func(i int) bool { return g.sorted[i].to > entry })
		if i == len(g.sorted) || g.sorted[i].from > entry {
			continue
		}
		whole := g.sorted[i]
		whole.splits++
		below, above := whole, whole
		below.to, above.from = entry, successor(entry)
		var kept []gap
		if below.from < below.to && (whole.splits <= maxSplits || !whole.reverse) {
			kept = append(kept, below)
		}
		if above.from < above.to && (whole.splits <= maxSplits || whole.reverse) {
			kept = append(kept, above)
		}
		g.sorted = slices.Replace(g.sorted, i, i+1, kept...)
	}
}
