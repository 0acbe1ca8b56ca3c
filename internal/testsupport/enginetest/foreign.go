package enginetest

import (
	"testing"
	"time"

	"github.com/flowledger/flowledger/events"
)

// foreignFact is one that this release does not know.
type foreignFact struct{ Secret string }

func (*foreignFact) EventType() string { return "FromElsewhere" }

// AppendForeign adds an event that cannot be read to a stream of the default tenant, as another program would.
func AppendForeign(t testing.TB, log events.Log, kind events.Kind, id string) {
	stream := kind.Stream("default", id)
	stored := Must(log.ReadStream(t.Context(), stream, 0, 1000))
	tail := events.Tail{Length: len(stored), Hash: stored[len(stored)-1].Hash}
	batch := Must(events.Chain(stream, tail, events.Stamp{At: time.Now().UTC()}, []events.Fact{&foreignFact{"hush"}}))
	batch[0].Fact = nil
	Must(log.Append(t.Context(), batch))
}
