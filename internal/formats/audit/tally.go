package audit

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"strings"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// tally sums up the events read so far.
type tally struct {
	events int
	// digest covers every event's hash, in order.
	digest events.Hash
	last   events.Hash
	// streams holds each stream's head, and order each pair of neighbouring events.
	streams, order sketch
	erasures       *erasures
}

func newTally() *tally {
	return &tally{
		streams: newSketch(streamItemBytes, 4), order: newSketch(len(pair{}), 8),
		erasures: &erasures{byCause: map[cause]*api.ErasureTally{}},
	}
}

// add counts an event that the chains have just passed.
func (t *tally) add(e *events.Event, c *chains) {
	neighbours := pairOf(t.last, e.Hash)
	t.order.count(neighbours[:], plus)
	t.events, t.digest, t.last = t.events+1, extend(t.digest, e.Hash), e.Hash
	if e.Last {
		if c.before.length > 0 {
			t.streams.count(streamItem(e.Stream, c.before), minus)
		}
		t.streams.count(streamItem(e.Stream, c.now), plus)
	}
}

func (t *tally) clone() *tally {
	clone := *t
	clone.streams, clone.order = t.streams.clone(), t.order.clone()
	return &clone
}

// brief is enough of a digest to tell where two runs of events part.
func brief(digest events.Hash) string { return hex.EncodeToString(digest[:6]) }

type pair [10]byte

func pairOf(before, after events.Hash) (p pair) {
	copy(p[:5], before[:])
	copy(p[5:], after[:])
	return p
}

// A stream's item is its length, the start of its last hash, and the end of its name.
const streamItemBytes, nameBytes = 4 + 4 + nameBytes, 64

func streamItem(stream events.Stream, at head) []byte {
	item := make([]byte, streamItemBytes)
	binary.BigEndian.PutUint32(item, uint32(at.length))
	copy(item[4:8], at.hash[:])
	if len(stream) > nameBytes {
		stream = "..." + stream[len(stream)-nameBytes+3:]
	}
	copy(item[8:], stream)
	return item
}

// streamLengths reads stream items.
func streamLengths(items [][]byte) map[string]int {
	lengths := map[string]int{}
	for _, item := range items {
		lengths[strings.ToValidUTF8(string(bytes.TrimRight(item[8:], "\x00")), "")] = int(binary.BigEndian.Uint32(item))
	}
	return lengths
}
