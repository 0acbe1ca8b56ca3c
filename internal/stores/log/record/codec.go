package record

import (
	"bytes"
	"encoding/binary"
	"slices"
	"time"

	"github.com/flowledger/flowledger/events"
)

// The stored form of an append. Numbers are varints, and texts follow their length.
//
//	stream, first revision, count
//	for each event: id, salt, hash, schema, microseconds since the event before,
//	    a bit for each of the texts below that differs from the event before,
//	    those texts, data

// fixedBytes is the size of an event's id, salt and hash.
const fixedBytes = 16 + 16 + 32

func texts(e *events.Event) [6]*string {
	return [...]*string{&e.Type, &e.Actor, &e.Via, &e.Causation, &e.Key, &e.Request}
}

// Encode adds the stored form of a checked append to out.
func Encode(out []byte, batch []events.Event) []byte {
	out = appendText(out, batch[0].Stream)
	out = binary.AppendUvarint(out, uint64(batch[0].Revision))
	out = binary.AppendUvarint(out, uint64(len(batch)))
	var before [6]string
	var then int64
	for i := range batch {
		e := &batch[i]
		out = append(append(append(out, e.ID[:]...), e.Salt[:]...), e.Hash[:]...)
		out = binary.AppendUvarint(out, uint64(e.Schema))
		now := e.At.UnixMicro()
		out, then = binary.AppendUvarint(out, uint64(now-then)), now
		changed := len(out)
		out = append(out, 0)
		for bit, text := range texts(e) {
			if *text != before[bit] {
				out[changed] |= 1 << bit
				out, before[bit] = appendText(out, *text), *text
			}
		}
		out = appendText(out, e.Data)
	}
	return out
}

func appendText[T ~string | ~[]byte](out []byte, text T) []byte {
	return append(binary.AppendUvarint(out, uint64(len(text))), text...)
}

// Decode adds a stored append's events to out, with consecutive positions up
// to last. They share no memory with stored.
func Decode(out []events.Event, stored []byte, last events.Position) ([]events.Event, error) {
	r := reader{rest: bytes.Clone(stored)}
	e := events.Event{Stream: events.Stream(r.text()), Revision: int(r.number())}
	count := r.number()
	if count == 0 || count > uint64(len(stored)/fixedBytes) {
		return nil, events.ErrDamaged
	}
	out = slices.Grow(out, int(count))
	var micros int64
	for left := count; left > 0; left-- {
		copy(e.ID[:], r.take(uint64(len(e.ID))))
		copy(e.Salt[:], r.take(uint64(len(e.Salt))))
		copy(e.Hash[:], r.take(uint64(len(e.Hash))))
		e.Schema = int(r.number())
		micros += int64(r.number())
		e.At = time.UnixMicro(micros).UTC()
		changed := r.number()
		for bit, text := range texts(&e) {
			if changed&(1<<bit) != 0 {
				*text = string(r.text())
			}
		}
		e.Data = r.text()
		e.Position, e.Last = last-events.Position(left-1), left == 1
		out = append(out, e)
		e.Revision++
	}
	if r.short || len(r.rest) > 0 {
		return nil, events.ErrDamaged
	}
	return out, nil
}

// reader gives zero values once it has run short.
type reader struct {
	rest  []byte
	short bool
}

func (r *reader) take(n uint64) (taken []byte) {
	if n > uint64(len(r.rest)) {
		r.rest, r.short = nil, true
		return nil
	}
	taken, r.rest = r.rest[:n:n], r.rest[n:]
	return taken
}

func (r *reader) number() uint64 {
	n, width := binary.Uvarint(r.rest)
	if width <= 0 {
		r.rest, r.short = nil, true
		return 0
	}
	r.rest = r.rest[width:]
	return n
}

func (r *reader) text() []byte { return r.take(r.number()) }

// PageBytes is about how much stored data one read of the whole log returns, whatever its limit.
const PageBytes = 4 << 20

// After drops the events up to a position from the front of a list.
func After(list []events.Event, position events.Position) []events.Event {
	for len(list) > 0 && list[0].Position <= position {
		list = list[1:]
	}
	return list
}

// Window cuts a stream's consecutive events down to at most limit, from a revision on.
func Window(list []events.Event, from, limit int) []events.Event {
	for len(list) > 0 && list[0].Revision < from {
		list = list[1:]
	}
	return list[:min(len(list), max(limit, 0))]
}
