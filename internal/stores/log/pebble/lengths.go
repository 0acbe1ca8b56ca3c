package pebble

import (
	"github.com/cockroachdb/pebble/v2"

	"github.com/flowledger/flowledger/events"
)

const generationStreams = 8 << 10

// lengths remembers how long the streams last written are, counting appends
// that have not reached the database yet.
type lengths struct {
	young, old map[events.Stream]int
}

func (t *lengths) get(stream events.Stream) (int, bool) {
	if length, known := t.young[stream]; known {
		return length, true
	}
	length, known := t.old[stream]
	return length, known
}

func (t *lengths) set(stream events.Stream, length int) {
	if t.young == nil {
		t.young = map[events.Stream]int{}
	}
	t.young[stream] = length
}

// age forgets the older generation once the younger is full. It is called once
// after each commit, so an entry outlives the commit of its own group.
func (t *lengths) age() {
	if len(t.young) >= generationStreams {
		clear(t.old)
		t.young, t.old = t.old, t.young
	}
}

var indexOptions = pebble.IterOptions{
	LowerBound: []byte{indexTag}, UpperBound: []byte{indexTag + 1}, UseL6Filters: true,
}

// hasLength reports whether a stream holds just so many events. The caller holds l.mu.
func (l *Log) hasLength(stream events.Stream, length int) (bool, error) {
	if actual, known := l.lengths.get(stream); known {
		return actual == length, nil
	}
	index, err := l.db.NewIter(&indexOptions)
	if err != nil {
		return false, err
	}
	l.key = indexKey(l.key[:0], stream, max(length-1, 0))
	fits := length == 0
	if index.SeekPrefixGE(l.key) {
		fits = int(lastNumber(index.Key())) == length-1 && !index.Next()
	}
	err = index.Close()
	return fits && err == nil, err
}
