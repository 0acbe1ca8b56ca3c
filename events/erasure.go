package events

import "github.com/flowledger/flowledger/model"

var erasureFacts = []factType{
	of[InstanceErased]().since(2), of[UserErased]().since(2), of[DataErased]().since(2),
	of[HoldPlaced]().since(2), of[HoldLifted]().since(2), of[RetentionSet]().since(2),
}

// Erasure is a fact that orders the data of events before it in its stream to be destroyed. [Covers] says which.
type Erasure interface {
	Fact
	Why() string
}

// Ground is why something was erased. It is never erased itself.
type Ground struct {
	Reason string `json:"reason"`
}

// Why gives the reason.
func (g Ground) Why() string { return g.Reason }

// InstanceErased is the last event of an instance. For a child that was called and has not started, it is the only one.
type InstanceErased struct {
	Ground
	// Instances counts it and all below it. Only a top-level instance has it.
	Instances int `json:"instances,omitempty"`
	// Tick is the timed trigger that started it, which must not fire for that time again.
	Tick *Tick `json:"tick,omitempty"`
}

// Tick is one firing of a definition's timed trigger.
type Tick struct {
	DefinitionID string  `json:"definitionId"`
	Trigger      Trigger `json:"trigger"`
}

// UserErased holds all that is left of a user, who is disabled.
type UserErased struct {
	Ground
	// Requests means that the instances which they started, and which had ended by then, go too.
	Requests bool `json:"requests,omitempty"`

	Roles         []Role   `json:"roles,omitempty"`
	Groups        []string `json:"groups,omitempty"`
	Manager       string   `json:"manager,omitempty"`
	Department    string   `json:"department,omitempty"`
	Successor     string   `json:"successor,omitempty"`
	Deprovisioned bool     `json:"deprovisioned,omitempty"`
	// Generation is that of their sign-ins, so that none from before ever works again.
	Generation int `json:"generation,omitempty"`
	// Moves holds, by revision, the events that changed their department. Requests count for the one they were made in.
	Moves map[int]string `json:"moves,omitempty"`
}

// DataErased follows from another erasure. It covers the one type of event in its stream that may tell of what went.
type DataErased struct{ Ground }

// HoldPlaced keeps the instance that its stream is named after from being erased.
type HoldPlaced struct {
	Reason string `json:"reason"`
	// RootID is the top-level instance, which the hold keeps too.
	RootID string `json:"rootId"`
}

// HoldLifted undoes HoldPlaced.
type HoldLifted struct{}

// RetentionSet says how long after their end a definition's instances are erased. Empty means never.
type RetentionSet struct {
	After model.Duration `json:"after,omitempty"`
}

// The stored names.

func (*InstanceErased) EventType() string { return "InstanceErased" }
func (*UserErased) EventType() string     { return "UserErased" }
func (*DataErased) EventType() string     { return "DataErased" }
func (*HoldPlaced) EventType() string     { return "HoldPlaced" }
func (*HoldLifted) EventType() string     { return "HoldLifted" }
func (*RetentionSet) EventType() string   { return "RetentionSet" }
