package projections

import (
	"crypto/sha256"
	"encoding/binary"
	"strings"
	"time"

	"github.com/flowledger/flowledger/events"
)

// index is one ordered list within a space. An entry is its prefix followed by
// a tail, which sorts the list and leads to a document.
type index byte

// entry is the index's letter, then each part with its length, so that no text can reach into another list, and
// then the tail.
func (i index) entry(tail string, parts ...string) string {
	const longest = 64
	var entry strings.Builder
	size := 1 + len(tail)
	for _, part := range parts {
		size += 1 + min(len(part), longest)
	}
	entry.Grow(size)
	entry.WriteByte(byte(i))
	for _, part := range parts {
		if len(part) > longest {
			digest := sha256.Sum256([]byte(part))
			entry.WriteByte(longest + 1)
			entry.Write(digest[:])
			continue
		}
		entry.WriteByte(byte(len(part)))
		entry.WriteString(part)
	}
	entry.WriteString(tail)
	return entry.String()
}

func (i index) prefix(parts ...string) string { return i.entry("", parts...) }

// afterAll sorts after every tail: none begins with this byte, which is neither UTF-8 nor reached by a position or
// a time.
const afterAll = "\xff"

// ordinalBytes is the length of an ordinal.
const ordinalBytes = 8

// ordinal is a number as text that sorts like it.
func ordinal[N ~uint64 | ~int](number N) string {
	var digits [ordinalBytes]byte
	binary.BigEndian.PutUint64(digits[:], uint64(number))
	return string(digits[:])
}

func positionAt(tail string) events.Position {
	return events.Position(binary.BigEndian.Uint64([]byte(tail[:ordinalBytes])))
}

// moment is a time as text that sorts like it. Times before 1970 sort first.
func moment(at time.Time) string { return ordinal(uint64(max(0, at.UnixMicro()))) }

func momentAt(tail string) time.Time { return time.UnixMicro(int64(positionAt(tail))).UTC() }

// key names a document of a tenant. Neither a tenant nor an id holds a slash.
func key(kind, tenant, id string) string { return kind + tenant + "/" + id }
