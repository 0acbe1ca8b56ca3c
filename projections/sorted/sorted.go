// Package sorted builds the entries of the read models' ordered lists, as text that sorts bytewise.
package sorted

import (
	"crypto/sha256"
	"encoding/binary"
	"strings"
	"time"

	"github.com/flowledger/flowledger/events"
)

// List is one ordered list within a space. An entry is a prefix, which picks a part of the list such as one tenant's,
// followed by a suffix, which sorts that part and leads to a document.
type List byte

// Entry is the list's letter, then each part with its length, so that no text can reach into another list, and then
// the suffix.
func (l List) Entry(suffix string, parts ...string) string {
	const longest = 64
	var entry strings.Builder
	size := 1 + len(suffix)
	for _, part := range parts {
		size += 1 + min(len(part), longest)
	}
	entry.Grow(size)
	entry.WriteByte(byte(l))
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
	entry.WriteString(suffix)
	return entry.String()
}

// Prefix is what the entries with these parts begin with.
func (l List) Prefix(parts ...string) string { return l.Entry("", parts...) }

// AfterAll sorts after every suffix: none begins with this byte, which is neither UTF-8 nor reached by a position or
// a time.
const AfterAll = "\xff"

// Width is the length of a [Number] or a [Time].
const Width = 8

// Number is a number as text that sorts like it.
func Number[N ~uint64 | ~int](number N) string {
	var digits [Width]byte
	binary.BigEndian.PutUint64(digits[:], uint64(number))
	return string(digits[:])
}

// PositionAt reads the [Number] that a suffix begins with.
func PositionAt(suffix string) events.Position {
	return events.Position(binary.BigEndian.Uint64([]byte(suffix[:Width])))
}

// Time is a time as text that sorts like it. Times before 1970 sort first.
func Time(at time.Time) string { return Number(uint64(max(0, at.UnixMicro()))) }

// TimeAt reads the [Time] that a suffix begins with.
func TimeAt(suffix string) time.Time { return time.UnixMicro(int64(PositionAt(suffix))).UTC() }
