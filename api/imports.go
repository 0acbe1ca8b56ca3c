package api

import (
	"time"

	"github.com/flowledger/flowledger/model"
)

// ImportInstance is an instance as another engine has it. Its inputs are not checked, and nobody is told of what it
// has done or already waits for.
type ImportInstance struct {
	// Source names that engine.
	Source string `json:"source"`
	ForeignInstance
	// DryRun answers as the import would, and writes nothing.
	DryRun bool `json:"dryRun,omitempty"`
}

// ForeignInstance stands At some nodes, or has an EndedAt.
type ForeignInstance struct {
	ID           string `json:"id"`
	DefinitionID string `json:"definitionId"`
	// Version must have been published.
	Version     int             `json:"version"`
	Name        string          `json:"name,omitempty"`
	BusinessKey string          `json:"businessKey,omitempty"`
	Starter     string          `json:"starter,omitempty"`
	StartedAt   time.Time       `json:"startedAt"`
	Variables   model.Variables `json:"variables,omitempty"`

	At []Position `json:"at,omitempty"`
	// Watchers are its listening nodes.
	Watchers  []Watcher `json:"watchers,omitempty"`
	Suspended bool      `json:"suspended,omitempty"`

	EndedAt time.Time `json:"endedAt,omitzero"`
	// Cancelled means that it did not complete, and Reason says why.
	Cancelled bool   `json:"cancelled,omitempty"`
	Reason    string `json:"reason,omitempty"`

	// Past and Comments are oldest first.
	Past     []PastStep    `json:"past,omitempty"`
	Comments []PastComment `json:"comments,omitempty"`
	// Children are those that its positions and past steps name.
	Children []ForeignInstance `json:"children,omitempty"`
}

// Position is a token's stay at a node. Beyond the first five fields, only those of the node's type count.
type Position struct {
	Node string `json:"node"`
	// Since defaults to the instance's start.
	Since time.Time `json:"since,omitzero"`
	// Locals are the variables that end with it.
	Locals model.Variables `json:"locals,omitempty"`
	// Watchers are the attached nodes, and a scope's listening ones, that have yet to fire.
	Watchers []Watcher `json:"watchers,omitempty"`
	// Begins means that the node has done nothing yet, and runs as in any instance. A service can only begin.
	Begins bool `json:"begins,omitempty"`

	// A task has one work item, whose Name defaults to the node's.
	Name       string `json:"name,omitempty"`
	Assignee   string `json:"assignee,omitempty"`
	Candidates People `json:"candidates,omitzero"`
	// DueAt is a task's due date, or a timer's time.
	DueAt time.Time `json:"dueAt,omitzero"`
	// Message is what a message node waits for, if it works that name out.
	Message string `json:"message,omitempty"`
	// ChildID is the instance that a call waits for.
	ChildID string `json:"childId,omitempty"`
	// Parked is one token that waits at a join for others.
	Parked bool `json:"parked,omitempty"`
	// Inside holds what is in a scope, or a repeating node's runs, which name the same node.
	Inside []Position `json:"inside,omitempty"`
	// Total and Done count a repeating node's runs.
	Total int `json:"total,omitempty"`
	Done  int `json:"done,omitempty"`
}

// Watcher is an attached or listening timer, message or condition.
type Watcher struct {
	Node    string    `json:"node"`
	DueAt   time.Time `json:"dueAt,omitzero"`
	Message string    `json:"message,omitempty"`
	// Left is how often a repeating timer has yet to fire, if that is limited.
	Left int `json:"left,omitempty"`
}

// PastStep is a visit that is over.
type PastStep struct {
	Node      string    `json:"node"`
	EnteredAt time.Time `json:"enteredAt"`
	LeftAt    time.Time `json:"leftAt"`
	Cancelled bool      `json:"cancelled,omitempty"`
	// Name, Assignee and Comment are those of a task's work item.
	Name     string `json:"name,omitempty"`
	Assignee string `json:"assignee,omitempty"`
	Comment  string `json:"comment,omitempty"`
	// ChildID is the instance that a call started.
	ChildID string `json:"childId,omitempty"`
}

// PastComment is a remark on an instance.
type PastComment struct {
	By   string    `json:"by,omitempty"`
	At   time.Time `json:"at"`
	Text string    `json:"text"`
}

// Imported counts the instances of one import, children included.
type Imported struct {
	Written int `json:"written"`
	// Present had been imported before, and are left as they are now.
	Present int `json:"present"`
}
