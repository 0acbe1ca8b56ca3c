package events

import (
	"time"
)

var placingFacts = []factType{
	of[InstanceMoved]().since(3), of[TokensPlaced]().since(3),
	of[InstanceImported]().since(3), of[Backdated]().since(3), of[RunsCounted]().since(3),
}

// InstanceMoved precedes the facts that take an instance from some nodes to others. One that starts in the middle
// comes from none.
type InstanceMoved struct {
	From   []string `json:"from,omitempty"`
	To     []string `json:"to,omitempty"`
	Reason string   `json:"reason,omitempty"`
}

// TokensPlaced puts tokens on lines that nobody took. They come from Visit, an id that no visit gets.
type TokensPlaced struct {
	Visit VisitID `json:"visit"`
	Scope VisitID `json:"scope,omitempty"`
	Lines []Exit  `json:"lines"`
}

// InstanceImported is the first fact of an instance that began in another engine. It backdates what follows it.
type InstanceImported struct {
	Source string `json:"source"`
	Backdating
}

// Backdating says when the facts that follow happened, and who did them. Their envelopes still say when they were
// written, and by whom.
type Backdating struct {
	At time.Time `json:"at,omitzero"`
	By string    `json:"by,omitempty"`
}

// Backdated moves an import on to another time or person. With no time, it ends the import.
type Backdated struct{ Backdating }

// RunsCounted says how many runs of a repeating node were done in another engine.
type RunsCounted struct {
	Step
	Done int `json:"done"`
}

// The stored names.

func (*InstanceMoved) EventType() string    { return "InstanceMoved" }
func (*TokensPlaced) EventType() string     { return "TokensPlaced" }
func (*InstanceImported) EventType() string { return "InstanceImported" }
func (*Backdated) EventType() string        { return "Backdated" }
func (*RunsCounted) EventType() string      { return "RunsCounted" }
