package events

import (
	"crypto/rand"
	"time"
)

// Stamp is what the events of one append have in common.
type Stamp struct {
	At                    time.Time
	Actor, Via, Causation string
	Key, Request          string
}

// Tail is where a stream ends.
type Tail struct {
	// Length is the number of events, and so the revision of the next.
	Length int
	Hash   Hash
}

// Chain wraps facts in envelopes that continue a stream, as one append.
func Chain(stream Stream, tail Tail, stamp Stamp, facts []Fact) ([]Event, error) {
	data, err := Encode(facts...)
	if err != nil {
		return nil, err
	}
	const randomBytes = 32
	random := make([]byte, randomBytes*len(facts))
	rand.Read(random)

	batch := make([]Event, len(facts))
	previous := tail.Hash
	for i, fact := range facts {
		e := &batch[i]
		*e = Event{
			Stream: stream, Revision: tail.Length + i, Type: fact.EventType(), Schema: schemaFor(fact),
			At: stamp.At, Actor: stamp.Actor, Via: stamp.Via, Causation: stamp.Causation,
			Last: i == len(facts)-1, Data: data[i], Fact: fact,
		}
		own := random[i*randomBytes:]
		copy(e.Salt[:], own[copy(e.ID[:], own):])
		e.ID[6], e.ID[8] = e.ID[6]&0x0f|0x40, e.ID[8]&0x3f|0x80 // Version 4 of RFC 9562.
		if i == 0 {
			e.Key = stamp.Key
		}
		if i == 0 && stamp.Request != "" {
			e.Request = SaltRequest(e.Salt, stamp.Request)
		}
		e.Hash = e.Digest(previous)
		previous = e.Hash
	}
	return batch, nil
}
