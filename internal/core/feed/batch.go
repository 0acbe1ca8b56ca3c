package feed

import (
	"iter"

	"github.com/flowledger/flowledger/events"
)

// Batch is consecutive decoded events, ending with the end of an append.
type Batch struct {
	// The batch holds all events later than After, up to Through.
	After, Through events.Position
	// More means that further events were already waiting.
	More   bool
	chunks [][]events.Event
}

// Since yields the events later than a position.
func (b Batch) Since(after events.Position) iter.Seq[*events.Event] {
	return func(yield func(*events.Event) bool) {
		for _, chunk := range b.chunks {
			for i := range chunk {
				if chunk[i].Position > after && !yield(&chunk[i]) {
					return
				}
			}
		}
	}
}

// All yields the events.
func (b Batch) All() iter.Seq[*events.Event] { return b.Since(b.After) }
