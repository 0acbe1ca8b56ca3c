// Package aggregates holds what the aggregates in its folders share. They are the engine's insides: the promise to
// programs does not cover them.
package aggregates

import (
	"fmt"

	"github.com/flowledger/flowledger/events"
)

// UnknownFactError is what an aggregate's Apply gives for a fact that it has no rule for. Passing over one would give
// a state that looks right and is not.
type UnknownFactError struct {
	Kind events.Kind
	ID   string
	Fact events.Fact
}

func (e *UnknownFactError) Error() string {
	return fmt.Sprintf("%s %q cannot apply a %s event: it has no rule for that type", e.Kind, e.ID, e.Fact.EventType())
}
