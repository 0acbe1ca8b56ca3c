package events

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
)

// Schema is the version of the data that this release writes, for every type.
// A later one that reshapes a type raises it for that type and upcasts in Decode.
const Schema = 1

// factTypes makes an empty fact for each stored name.
var factTypes = byName(slices.Concat(definitionFacts, instanceFacts, flowFacts, workFacts, waitFacts, directoryFacts))

type maker func() Fact

func of[T any, P interface {
	*T
	Fact
}]() Fact {
	return P(new(T))
}

func byName(makers []maker) map[string]maker {
	types := make(map[string]maker, len(makers))
	for _, makeFact := range makers {
		types[makeFact().EventType()] = makeFact
	}
	return types
}

// Types lists the stored names of all facts, sorted.
func Types() []string {
	names := make([]string, 0, len(factTypes))
	for name := range factTypes {
		names = append(names, name)
	}
	slices.Sort(names)
	return names
}

// UnknownError means that an event was written by a later release.
type UnknownError struct {
	Stream Stream
	Type   string
	Schema int
}

func (e *UnknownError) Error() string {
	return fmt.Sprintf("stream %q holds a %s event of schema %d, which this release does not know; upgrade flowledger",
		e.Stream, e.Type, e.Schema)
}

// Decode gives the event's fact, as a pointer to one of this package's types.
func Decode(e *Event) (Fact, error) {
	if e.Fact != nil {
		return e.Fact, nil
	}
	makeFact, known := factTypes[e.Type]
	if !known || e.Schema != Schema {
		return nil, &UnknownError{Stream: e.Stream, Type: e.Type, Schema: e.Schema}
	}
	fact := makeFact()
	if err := json.Unmarshal(e.Data, fact); err != nil {
		return nil, fmt.Errorf("event %d of stream %q is damaged: %w", e.Revision, e.Stream, err)
	}
	return fact, nil
}

// DecodeAll returns the events with Fact set, and leaves its argument as it is.
// Events that say the same may share a fact, so nobody may change one.
func DecodeAll(batch []Event) ([]Event, error) {
	if !slices.ContainsFunc(batch, func(e Event) bool { return e.Fact == nil }) {
		return batch, nil
	}
	decoded, moves := slices.Clone(batch), map[string]*Event{}
	for i := range decoded {
		e := &decoded[i]
		if same := moves[string(e.Data)]; same != nil && same.Type == e.Type && same.Schema == e.Schema {
			e.Fact = same.Fact
			continue
		}
		var err error
		e.Fact, err = Decode(e)
		if err != nil {
			return nil, err
		}
		// Half of a log is moves from node to node, which read the same in every instance of a version.
		switch e.Fact.(type) {
		case *NodeEntered, *NodeLeft, *NodePassed:
			moves[string(e.Data)] = e
		}
	}
	return decoded, nil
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
