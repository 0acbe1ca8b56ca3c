// Package tail keeps a log's newest events in memory, so that followers at the
// head get the writer's own values, with nothing read or decoded.
package tail

import (
	"slices"
	"sync"

	"github.com/flowledger/flowledger/events"
)

// The tail is a few chunks, each closed at whichever of these bounds comes first.
const (
	maxChunks   = 8
	chunkEvents = 1024
	chunkBytes  = 1 << 20
)

// Tail suits logs that give an append's events consecutive positions. The zero
// Tail is ready, and safe for concurrent use.
type Tail struct {
	mu sync.Mutex
	// chunks hold whole appends without gaps, oldest first. They are only ever
	// appended to, so followers can share them.
	chunks  [][]events.Event
	bytes   int // in the newest chunk
	head    events.Position
	changed chan struct{}
}

// Add copies in an append that ends at a position. It stays hidden until the head reaches it.
func (t *Tail) Add(batch []events.Event, last events.Position) {
	t.mu.Lock()
	defer t.mu.Unlock()
	first := last - events.Position(len(batch)-1)
	chunk := t.chunkFor(first, len(batch))
	start := len(*chunk)
	*chunk = append(*chunk, batch...)
	for i := range batch {
		(*chunk)[start+i].Position = first + events.Position(i)
	}
	t.bytes += events.Size(batch)
}

func (t *Tail) chunkFor(first events.Position, count int) *[]events.Event {
	room := 32
	if n := len(t.chunks); n > 0 {
		newest := t.chunks[n-1]
		if newest[len(newest)-1].Position+1 == first && len(newest)+count <= cap(newest) && t.bytes < chunkBytes {
			return &t.chunks[n-1]
		}
		room = min(2*len(newest), chunkEvents)
	}
	if len(t.chunks) == maxChunks {
		t.chunks = slices.Delete(t.chunks, 0, 1)
	}
	t.chunks, t.bytes = append(t.chunks, make([]events.Event, 0, max(room, count))), 0
	return &t.chunks[len(t.chunks)-1]
}

// Forget lets go of all events, since some have been erased. Followers that need them read the store.
func (t *Tail) Forget() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.chunks = nil
}

// Advance says that the log is durable up to the end of an append, and wakes the followers.
func (t *Tail) Advance(head events.Position) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if head <= t.head {
		return
	}
	t.head = head
	if t.changed != nil {
		close(t.changed)
		t.changed = nil
	}
}

// Head is the furthest position given to Advance.
func (t *Tail) Head() events.Position {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.head
}

// After gives some of the durable events that follow a position. At the head it
// gives a channel instead, which closes when the head moves. It gives neither
// if the next event must be read from the store.
func (t *Tail) After(position events.Position) ([]events.Event, <-chan struct{}) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if position >= t.head {
		if t.changed == nil {
			t.changed = make(chan struct{})
		}
		return nil, t.changed
	}
	for _, chunk := range slices.Backward(t.chunks) {
		if before := chunk[0].Position - 1; before <= position && position < before+events.Position(len(chunk)) {
			end := min(t.head-before, events.Position(len(chunk)))
			return chunk[position-before : end : end], nil
		}
	}
	return nil, nil
}
