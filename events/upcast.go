package events

import (
	"fmt"
	"slices"

	"github.com/flowledger/flowledger/model"
)

// This file is the whole history of the stored shapes. Stored bytes are never rewritten: an old shape is brought up
// to date each time that it is read.
//
//   - A new type of event is listed in its own file, with since(FormatVersion).
//   - Any change to a released type, even one more field, is a new entry in reshapings.
//   - A new key, node type or value in a model is a new entry in modelVersions.
//
// Each of them needs a FormatVersion that has not been released yet. A test holds the released shapes.

// reshaping is the step from one schema of an event to the next.
type reshaping struct {
	// format is the first that has the new schema.
	format int
	// upcast gives the data in the new schema. Nil means that the old data reads as it is.
	upcast func(data []byte) ([]byte, error)
	// neededBy, if set, reports whether a fact uses what the step added. Others are written in the schema before it.
	neededBy func(Fact) bool
}

// reshapings holds, by type, the steps from schema 1 on.
var reshapings = map[string][]reshaping{
	// A package's participants can name departments, and a trigger can have an end.
	"PackageSaved":    {{format: 2, neededBy: namesDepartments}},
	"InstanceCreated": {{format: 2, neededBy: namesDepartments}},
	"InstanceStarted": {{format: 2, neededBy: func(f Fact) bool { return namesDepartments(f) || hasEndingTrigger(f) }}},
	// Whoever adds a signer can say why.
	"SignerAdded": {{format: 2, neededBy: commentsOnSigner}},
}

// modelVersion is a step in what a stored model may hold.
type modelVersion struct {
	// format is the first that has the version.
	format int
	// neededBy reports whether a model uses what the version added. Others are stored as before, byte for byte, so
	// that saving an unchanged model after an upgrade makes no new version of its definition.
	neededBy func(*model.Model) bool
}

// modelVersions holds the steps from version 1 on.
var modelVersions = []modelVersion{
	{format: 2, neededBy: func(m *model.Model) bool {
		return usesFormKeys(m) || usesRequests(m) || usesReminders(m) || usesUndo(m) || usesOrganisation(m) ||
			usesCopies(m) || usesImportedWays(m)
	}},
}

// SchemaOf is a type's newest schema.
func SchemaOf(eventType string) int { return 1 + len(reshapings[eventType]) }

// schemaFor is the oldest schema that holds all of a fact.
func schemaFor(fact Fact) int {
	steps := reshapings[fact.EventType()]
	for i, step := range slices.Backward(steps) {
		if step.neededBy == nil || step.neededBy(fact) {
			return i + 2
		}
	}
	return 1
}

// FormatOf is the oldest format that has an event's type, schema and envelope. For one that this release does not know
// it is FormatVersion.
func FormatOf(e *Event) int {
	t, known := factTypes[e.Type]
	switch {
	case !known || e.Schema > SchemaOf(e.Type):
		return FormatVersion
	case e.Schema > 1:
		t.format = reshapings[e.Type][e.Schema-2].format
	}
	if HasSaltedRequest(e.Request) {
		return max(t.format, saltedFormat)
	}
	return t.format
}

// upcast gives an event's data in the newest schema.
func upcast(e *Event) ([]byte, error) {
	data := e.Data
	for i, step := range reshapings[e.Type][e.Schema-1:] {
		if step.upcast == nil {
			continue
		}
		next, err := step.upcast(data)
		if err != nil {
			return nil, fmt.Errorf("reading schema %d: %w", e.Schema+i, err)
		}
		data = next
	}
	return data, nil
}
