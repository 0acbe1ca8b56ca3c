package events

import (
	"bytes"
	"context"
	"fmt"
)

// An erased event has no salt, and in place of its data the digest that its hash was made from. So its chain still
// verifies, and no guess at the data can be tried.
const erasedPrefix, erasedSuffix = `{"erased":"`, `"}`

// Erase destroys the event's data and salt. Doing it again changes nothing.
func (e *Event) Erase() {
	e.Data = []byte(erasedPrefix + e.dataDigest().String() + erasedSuffix)
	e.Salt, e.Fact = Salt{}, nil
}

// IsErased reports whether the event's data is gone.
func (e *Event) IsErased() bool {
	_, erased := e.keptDigest()
	return erased
}

func (e *Event) keptDigest() (digest Hash, erased bool) {
	if e.Salt != (Salt{}) {
		return digest, false
	}
	text, begins := bytes.CutPrefix(e.Data, []byte(erasedPrefix))
	text, ends := bytes.CutSuffix(text, []byte(erasedSuffix))
	return digest, begins && ends && digest.UnmarshalText(text) == nil && digest.String() == string(text)
}

// Erased stands in for the fact of an erased event. It is never stored.
type Erased struct{ Type string }

// EventType is no stored name.
func (*Erased) EventType() string { return "Erased" }

// IsErasure reports whether events of a type are an [Erasure].
func IsErasure(eventType string) bool {
	return eventType == "InstanceErased" || eventType == "UserErased" || eventType == "DataErased"
}

// erasedByData is the type of event that DataErased covers in each kind of stream. It is part of the stored format.
var erasedByData = map[Kind]string{
	KindInstance: "OrganisationConsulted", KindFile: "FileUploaded", KindAddressees: "MessageAddressed",
	KindParked: "WorkParked", KindHold: "HoldPlaced",
}

// Covers reports whether an erasure of one type destroys the earlier events of another, in a kind of stream.
func Covers(kind Kind, erasure, earlier string) bool {
	switch erasure {
	case "InstanceErased":
		return kind == KindInstance && !IsErasure(earlier)
	case "UserErased":
		return kind == KindUser && !IsErasure(earlier)
	case "DataErased":
		return earlier != "" && earlier == erasedByData[kind]
	}
	return false
}

// Covers reports whether this event is an erasure that destroys another's data.
func (e *Event) Covers(other *Event) bool {
	_, kind, _ := e.Stream.Parts()
	return other.Stream == e.Stream && other.Revision < e.Revision && Covers(kind, e.Type, other.Type)
}

// ErasesInstance reports whether a fact of an instance shows that all of it is erased.
func ErasesInstance(fact Fact) bool {
	switch f := fact.(type) {
	case *InstanceErased:
		return true
	case *Erased:
		return f.Type != erasedByData[KindInstance]
	}
	return false
}

// ErasureOf finds the first erasure that covers an erased event, or gives nil.
func ErasureOf(ctx context.Context, log Log, erased *Event) (Fact, error) {
	const pageEvents = 256
	for from := erased.Revision + 1; ; from += pageEvents {
		page, err := log.ReadStream(ctx, erased.Stream, from, pageEvents)
		if err != nil {
			return nil, fmt.Errorf("looking for the erasure of %q: %w", erased.Stream, err)
		}
		for i := range page {
			if page[i].Covers(erased) {
				return DecodeAll(page[i : i+1])[0].Fact, nil
			}
		}
		if len(page) < pageEvents {
			return nil, nil
		}
	}
}
