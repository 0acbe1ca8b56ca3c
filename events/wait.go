package events

import (
	"time"

	"github.com/flowledger/flowledger/model"
)

var waitFacts = []factType{
	of[TimerSet](), of[TimerFired](), of[JobOffered](), of[JobActivated](), of[JobCompleted](), of[JobFailed](),
	of[MessageAwaited](), of[MessageReceived](), of[KeptMessageUsed](), of[MessageSent](), of[EscalationRaised](),
	of[DeliveryConfirmed](), of[ChildCalled](), of[ChildEnded](), of[ChildThrew](), of[CallFailed](),
	of[ConditionMet]().since(2),
}

// TimerSet makes a timer node, or a task's deadline, wait for a time.
type TimerSet struct {
	Step
	Due time.Time `json:"due"`
}

// TimerFired ends a timer node's wait.
type TimerFired struct{ Step }

// ConditionMet ends a condition node's wait.
type ConditionMet struct{ Step }

// JobOffered makes a service wait for a worker.
type JobOffered struct {
	Step
	Type   string          `json:"type"`
	Inputs model.Variables `json:"inputs,omitempty"`
}

// JobActivated leases a job.
type JobActivated struct {
	Step
	Type      string    `json:"type"`
	Worker    string    `json:"worker,omitempty"`
	LeaseHash string    `json:"leaseHash,omitempty"`
	Until     time.Time `json:"until"`
}

// Redacted leaves out the lease's hash.
func (f JobActivated) Redacted() Fact { f.LeaseHash = ""; return &f }

// JobCompleted is a worker's result.
type JobCompleted struct {
	Step
	Variables model.Variables `json:"variables,omitempty"`
}

// JobFailed uses up an attempt, or throws Error.
type JobFailed struct {
	Step
	Type    string `json:"type"`
	Message string `json:"message,omitempty"`
	Error   string `json:"error,omitempty"`
	// RetryAt is when it is offered again. Without it the job is over.
	RetryAt time.Time `json:"retryAt,omitzero"`
}

// MessageAwaited makes a message node wait.
type MessageAwaited struct {
	Step
	Name string `json:"name"`
}

// MessageReceived ends the wait of Visits. With none, the message is kept.
type MessageReceived struct {
	Name      string          `json:"name"`
	Variables model.Variables `json:"variables,omitempty"`
	Visits    []VisitID       `json:"visits,omitempty"`
	// Broadcast means that it was for everything that waited.
	Broadcast bool `json:"broadcast,omitempty"`
}

// KeptMessageUsed hands the oldest kept message of a name to a visit.
type KeptMessageUsed struct {
	Step
	Name string `json:"name"`
	// Shared means that another visit gets the same message next.
	Shared bool `json:"shared,omitempty"`
}

// MessageSent asks for a message to be delivered. The visit waits for DeliveryConfirmed.
type MessageSent struct {
	Step
	Name        string          `json:"name"`
	BusinessKey string          `json:"businessKey,omitempty"`
	Variables   model.Variables `json:"variables,omitempty"`
}

// EscalationRaised asks for an escalation to be offered to the calling instances. The visit waits for
// DeliveryConfirmed.
type EscalationRaised struct {
	Step
	Code string `json:"code"`
}

// DeliveryConfirmed means that a message or escalation has been passed on, or
// that a child which nobody waits for has started.
type DeliveryConfirmed struct{ Step }

// ChildCalled asks for a child instance.
type ChildCalled struct {
	Step
	ChildID      string `json:"childId"`
	DefinitionID string `json:"definitionId"`
	// Version is 0 for the one published at the time.
	Version   int             `json:"version,omitempty"`
	Variables model.Variables `json:"variables,omitempty"`
	Detached  bool            `json:"detached,omitempty"`
}

// Status is how an instance ended, such as "completed".
type Status string

// ChildEnded is a child's report: it was completed or rejected.
type ChildEnded struct {
	Step
	ChildID   string          `json:"childId"`
	Status    Status          `json:"status"`
	Outcome   model.Outcome   `json:"outcome,omitempty"`
	Variables model.Variables `json:"variables,omitempty"`
	// Outputs names those of its variables that it declares as such.
	Outputs []string `json:"outputs,omitempty"`
}

// ChildThrew is an error or escalation from below that this instance catches.
type ChildThrew struct {
	Step
	Code       string `json:"code"`
	Escalation bool   `json:"escalation,omitempty"`
}

// CallFailed means that a child could not start, or was cancelled or deleted.
type CallFailed struct {
	Step
	Message string `json:"message"`
}

// The stored names.

func (*TimerSet) EventType() string          { return "TimerSet" }
func (*ConditionMet) EventType() string      { return "ConditionMet" }
func (*TimerFired) EventType() string        { return "TimerFired" }
func (*JobOffered) EventType() string        { return "JobOffered" }
func (*JobActivated) EventType() string      { return "JobActivated" }
func (*JobCompleted) EventType() string      { return "JobCompleted" }
func (*JobFailed) EventType() string         { return "JobFailed" }
func (*MessageAwaited) EventType() string    { return "MessageAwaited" }
func (*MessageReceived) EventType() string   { return "MessageReceived" }
func (*KeptMessageUsed) EventType() string   { return "KeptMessageUsed" }
func (*MessageSent) EventType() string       { return "MessageSent" }
func (*EscalationRaised) EventType() string  { return "EscalationRaised" }
func (*DeliveryConfirmed) EventType() string { return "DeliveryConfirmed" }
func (*ChildCalled) EventType() string       { return "ChildCalled" }
func (*ChildEnded) EventType() string        { return "ChildEnded" }
func (*ChildThrew) EventType() string        { return "ChildThrew" }
func (*CallFailed) EventType() string        { return "CallFailed" }
