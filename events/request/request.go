// Package request holds what commands ask, in the shape whose digest the log keeps beside an idempotency key.
//
// The digest must come out the same in every release, or a repeat that spans an upgrade would be refused. So a
// type keeps its name and the order and tags of its fields, and a new field is left out of the JSON while empty.
package request

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// Request is what one command asks.
type Request interface{ storedName() string }

// Digest tells a request from every other.
func Digest(r Request) (string, error) {
	body, err := json.Marshal(r)
	if err != nil {
		return "", err
	}
	digest := sha256.Sum256(append(body, r.storedName()...))
	return hex.EncodeToString(digest[:16]), nil
}

// Start asks for a new instance.
type Start struct {
	DefinitionID string          `json:"definitionId,omitempty"`
	VersionID    string          `json:"versionId,omitempty"`
	ID           string          `json:"id,omitempty"`
	Name         string          `json:"name,omitempty"`
	BusinessKey  string          `json:"businessKey,omitempty"`
	Variables    model.Variables `json:"variables,omitempty"`
	Choices      events.Choices  `json:"choices,omitzero"`
	Start        *bool           `json:"start,omitempty"`
	At           []string        `json:"at,omitempty"`
}

// Message sends a message.
type Message struct {
	Name        string          `json:"name"`
	Variables   model.Variables `json:"variables,omitempty"`
	InstanceID  string          `json:"instanceId,omitempty"`
	BusinessKey string          `json:"businessKey,omitempty"`
}

// Requests to an instance.
type (
	StartPending struct {
		Choices events.Choices `json:"Choices"`
	}
	Cancel struct {
		Comment string `json:"Comment"`
	}
	Suspend      struct{}
	Resume       struct{}
	Retry        struct{}
	Remind       struct{}
	SkipUndo     struct{}
	Delete       struct{}
	SetVariables struct {
		Variables model.Variables `json:"Variables"`
	}
	RemoveVariables struct {
		Names []string `json:"names"`
	}
	AddComment struct {
		Text  string   `json:"text,omitempty"`
		Files []string `json:"files,omitempty"`
	}
	Move struct {
		From   []string `json:"from,omitempty"`
		To     []string `json:"to,omitempty"`
		Reason string   `json:"reason,omitempty"`
	}
	Migrate struct {
		To    events.Binding    `json:"To"`
		Nodes map[string]string `json:"Nodes"`
	}
)

// Requests about a work item.
type (
	Finish struct {
		Item      events.ItemNumber `json:"Item"`
		Outcome   model.Outcome     `json:"outcome,omitempty"`
		Comment   string            `json:"comment,omitempty"`
		Variables model.Variables   `json:"variables,omitempty"`
		Choices   events.Choices    `json:"choices,omitzero"`
	}
	Claim struct {
		Item events.ItemNumber `json:"Item"`
	}
	Release Claim
	Forward struct {
		Item    events.ItemNumber `json:"Item"`
		To      string            `json:"To"`
		Comment string            `json:"Comment"`
	}
	Return    Forward
	AddSigner struct {
		Item    events.ItemNumber `json:"Item"`
		User    string            `json:"User"`
		Comment string            `json:"Comment,omitempty"`
	}
)

// Requests about a job.
type (
	Lease struct {
		Visit events.VisitID `json:"Visit"`
		Hash  string         `json:"Hash"`
	}
	CompleteJob struct {
		Lease     Lease           `json:"Lease"`
		Variables model.Variables `json:"Variables"`
		Error     string          `json:"Error,omitempty"`
		Message   string          `json:"Message,omitempty"`
	}
	FailJob struct {
		Lease   Lease  `json:"Lease"`
		Message string `json:"Message"`
		Error   string `json:"Error"`
	}
)

func (Start) storedName() string           { return "start" }
func (Message) storedName() string         { return "message" }
func (StartPending) storedName() string    { return "Start" }
func (Cancel) storedName() string          { return "Cancel" }
func (Suspend) storedName() string         { return "Suspend" }
func (Resume) storedName() string          { return "Resume" }
func (Retry) storedName() string           { return "Retry" }
func (Remind) storedName() string          { return "Remind" }
func (SkipUndo) storedName() string        { return "SkipUndo" }
func (Delete) storedName() string          { return "Delete" }
func (SetVariables) storedName() string    { return "Patch" }
func (RemoveVariables) storedName() string { return "RemoveVariables" }
func (AddComment) storedName() string      { return "AddComment" }
func (Migrate) storedName() string         { return "Migrate" }
func (Move) storedName() string            { return "Move" }
func (Finish) storedName() string          { return "Finish" }
func (Claim) storedName() string           { return "Claim" }
func (Release) storedName() string         { return "Release" }
func (Forward) storedName() string         { return "Forward" }
func (Return) storedName() string          { return "Return" }
func (AddSigner) storedName() string       { return "AddSigner" }
func (CompleteJob) storedName() string     { return "CompleteJob" }
func (FailJob) storedName() string         { return "FailJob" }
