package events

import (
	"maps"
	"slices"
)

// factTypes holds every type of fact by its stored name. Each file lists its own.
var factTypes = byName(
	remindFacts, undoFacts,
	definitionFacts, instanceFacts, flowFacts, workFacts, waitFacts, directoryFacts, parkedFacts,
	addresseesFacts, webhookFacts, outboxFacts, fileFacts, accessFacts, organisationFacts, formFacts,
	connectionFacts, erasureFacts, placingFacts)

// factType is how one type of fact is stored.
type factType struct {
	empty func() Fact
	// format is the first that has the type.
	format int
}

// of describes a type that the first format has.
func of[T any, P interface {
	*T
	Fact
}]() factType {
	return factType{empty: func() Fact { return P(new(T)) }, format: FirstFormat}
}

// since marks a type that came with a later format.
func (t factType) since(format int) factType {
	t.format = format
	return t
}

func byName(lists ...[]factType) map[string]factType {
	types := map[string]factType{}
	for _, t := range slices.Concat(lists...) {
		types[t.empty().EventType()] = t
	}
	return types
}

// Types lists the stored names of all facts, sorted.
func Types() []string { return slices.Sorted(maps.Keys(factTypes)) }
