package pebble

import (
	"bytes"
	"encoding/binary"

	"github.com/cockroachdb/pebble/v2"

	"github.com/flowledger/flowledger/events"
)

// A key's first byte says what it holds. Numbers in keys are big-endian.
//
//	a                                   format version, log id
//	c NAME                              a checkpoint
//	d NAME                              a slot's data, then its version
//	i LENGTH STREAM LAST-REVISION       the last position of that append
//	p LAST-POSITION                     an append, as package record stores it
const (
	aboutTag      = 'a'
	checkpointTag = 'c'
	slotTag       = 'd'
	indexTag      = 'i'
	appendTag     = 'p'
)

func checkpointKey(name string) []byte { return append([]byte{checkpointTag}, name...) }

func slotKey(name string) []byte { return append([]byte{slotTag}, name...) }

func indexKey(key []byte, stream events.Stream, revision int) []byte {
	key = append(binary.AppendUvarint(append(key, indexTag), uint64(len(stream))), stream...)
	return binary.BigEndian.AppendUint64(key, uint64(revision))
}

func appendKey(key []byte, last events.Position) []byte {
	return binary.BigEndian.AppendUint64(append(key, appendTag), uint64(last))
}

// lastNumber reads the revision or position that ends a key or value.
func lastNumber(data []byte) uint64 { return binary.BigEndian.Uint64(data[len(data)-8:]) }

// byStream orders bytewise, and has the bloom filters hold streams rather than
// whole index keys, so that a new stream is known to be new without a read.
var byStream = func() *pebble.Comparer {
	comparer := *pebble.DefaultComparer
	comparer.Name = "flowledger.log"
	comparer.Split = func(key []byte) int {
		if len(key) > 0 && key[0] == indexTag {
			if length, width := binary.Uvarint(key[1:]); width > 0 && length < uint64(len(key)) {
				return min(len(key), 1+width+int(length))
			}
		}
		return len(key)
	}
	return &comparer
}()

// apart keeps appends in files of their own. Those never overlap, so
// compactions move them rather than write them again.
func apart(start []byte) (pebble.SpanPolicy, []byte, error) {
	for _, boundary := range [][]byte{{indexTag}, {appendTag}} {
		if bytes.Compare(start, boundary) < 0 {
			return pebble.SpanPolicy{}, boundary, nil
		}
	}
	return pebble.SpanPolicy{}, nil, nil
}
