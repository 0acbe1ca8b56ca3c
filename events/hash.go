package events

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
)

// Hash is a SHA-256 digest. As text it is hexadecimal.
type Hash [sha256.Size]byte

// Salt is random bytes. As text it is hexadecimal.
type Salt [16]byte

// Digest is the hash that the event must have, given that of the one before it
// in its stream, or the zero Hash for the first. It covers the envelope and a
// salted digest of the data, and not the position, so a log can move between stores.
func (e *Event) Digest(previous Hash) Hash {
	var room [512]byte
	data := e.dataDigest()
	input := append(room[:0], previous[:]...)
	input = append(input, data[:]...)
	input = append(input, e.ID[:]...)
	last := int64(0)
	if e.Last {
		last = 1
	}
	for _, number := range [...]int64{int64(e.Revision), int64(e.Schema), e.At.UnixMicro(), last} {
		input = binary.BigEndian.AppendUint64(input, uint64(number))
	}
	for _, text := range [...]string{string(e.Stream), e.Type, e.Actor, e.Via, e.Causation, e.Key, e.Request} {
		input = append(binary.BigEndian.AppendUint32(input, uint32(len(text))), text...)
	}
	return sha256.Sum256(input)
}

func (e *Event) dataDigest() Hash {
	if kept, erased := e.keptDigest(); erased {
		return kept
	}
	var room [768]byte
	return sha256.Sum256(append(append(room[:0], e.Salt[:]...), e.Data...))
}

func (h Hash) String() string { return hex.EncodeToString(h[:]) }

// MarshalText writes hexadecimal.
func (h Hash) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, h[:]), nil }

// UnmarshalText reads hexadecimal.
func (h *Hash) UnmarshalText(text []byte) error { return decodeHex(h[:], text) }

// MarshalText writes hexadecimal.
func (s Salt) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, s[:]), nil }

// UnmarshalText reads hexadecimal.
func (s *Salt) UnmarshalText(text []byte) error { return decodeHex(s[:], text) }

func decodeHex(into, text []byte) error {
	if len(text) != hex.EncodedLen(len(into)) {
		return fmt.Errorf("%d hexadecimal digits where %d belong", len(text), hex.EncodedLen(len(into)))
	}
	_, err := hex.Decode(into, text)
	return err
}
