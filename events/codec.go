package events

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
)

// UnknownError means that this release does not know an event's type or schema.
type UnknownError struct {
	Stream Stream
	Type   string
	Schema int
}

func (e *UnknownError) Error() string {
	return fmt.Sprintf("stream %q holds a %s event of schema %d, which this release does not know",
		e.Stream, e.Type, e.Schema)
}

// Decode gives the event's fact, as a pointer to one of this package's types, whichever schema it was stored in.
// An erased event has an [Erased].
func Decode(e *Event) (Fact, error) {
	if unreadable, is := e.Fact.(*Unreadable); is {
		return nil, unreadable.Cause
	}
	if e.Fact != nil {
		return e.Fact, nil
	}
	if e.IsErased() {
		return &Erased{Type: e.Type}, nil
	}
	t, known := factTypes[e.Type]
	if !known || e.Schema < 1 || e.Schema > SchemaOf(e.Type) {
		return nil, &UnknownError{Stream: e.Stream, Type: e.Type, Schema: e.Schema}
	}
	fact := t.empty()
	data, err := upcast(e)
	if err == nil {
		err = json.Unmarshal(data, fact)
	}
	if err != nil {
		return nil, fmt.Errorf("event %d of stream %q is damaged: %w", e.Revision, e.Stream, err)
	}
	return fact, nil
}

// Unreadable stands in for a fact that cannot be decoded, so that the events around it can still be read. It is
// never stored.
type Unreadable struct{ Cause error }

// EventType is no stored name.
func (*Unreadable) EventType() string { return "Unreadable" }

// DecodeAll returns the events with Fact set, to an [Unreadable] if need be, and leaves its argument as it is.
// Events that say the same may share a fact, so nobody may change one.
func DecodeAll(batch []Event) []Event {
	if !slices.ContainsFunc(batch, func(e Event) bool { return e.Fact == nil }) {
		return batch
	}
	decoded, repeating := slices.Clone(batch), map[string]*Event{}
	for i := range decoded {
		e := &decoded[i]
		if same := repeating[string(e.Data)]; same != nil && same.Type == e.Type && same.Schema == e.Schema {
			e.Fact = same.Fact
			continue
		}
		fact, err := Decode(e)
		if err != nil {
			fact = &Unreadable{Cause: err}
		}
		e.Fact = fact
		// Most of a log is these, which read the same in many instances of a version.
		switch fact.(type) {
		case *NodeEntered, *NodeLeft, *NodePassed, *WorkItemOpened, *InstanceCompleted:
			repeating[string(e.Data)] = e
		}
	}
	return decoded
}

// Encode gives the data of each fact. People read it, so "<" and "&" stay as they are.
func Encode(facts ...Fact) ([][]byte, error) {
	buffer := bytes.NewBuffer(make([]byte, 0, 128*len(facts)))
	encoder := json.NewEncoder(buffer)
	encoder.SetEscapeHTML(false)
	encoded := make([][]byte, len(facts))
	for i, fact := range facts {
		start := buffer.Len()
		if err := encoder.Encode(fact); err != nil {
			return nil, fmt.Errorf("encoding %s: %w", fact.EventType(), err)
		}
		end := buffer.Len() - len("\n")
		encoded[i] = buffer.Bytes()[start:end:end]
	}
	return encoded, nil
}

// Secretive is a fact that holds the hash of a password or token. Only a backup may show it.
type Secretive interface {
	// Redacted is a copy without the hash.
	Redacted() Fact
}
