package api

import (
	"context"
	"time"

	"github.com/flowledger/flowledger/model"
)

type instances interface {
	// StartInstance creates an instance and runs it up to its first wait.
	StartInstance(ctx context.Context, start StartInstance) (Instance, error)
	// StartPending starts an instance that was created without being started.
	StartPending(ctx context.Context, id string, choices Choices) (Instance, error)
	// CancelInstance ends an instance with its work items, jobs, timers and children.
	CancelInstance(ctx context.Context, id, comment string) (Instance, error)
	// SuspendInstance hides its work items and holds its timers and jobs.
	SuspendInstance(ctx context.Context, id string) (Instance, error)
	// ResumeInstance undoes SuspendInstance.
	ResumeInstance(ctx context.Context, id string) (Instance, error)
	// RetryInstance tries again every step that has an incident, also an undo after the instance has ended.
	RetryInstance(ctx context.Context, id string) (Instance, error)
	// SkipUndo gives up the undo that has an incident, so that older work can be undone.
	SkipUndo(ctx context.Context, id string) (Instance, error)
	// RemindInstance nudges those whom it waits for, also in its children. Its starter may, once an hour.
	RemindInstance(ctx context.Context, id string) (Instance, error)
	// SetVariables replaces the variables given, and returns them all.
	SetVariables(ctx context.Context, id string, variables model.Variables) (model.Variables, error)
	// RemoveVariables takes variables out, where setting one to nil would keep it, and returns those that remain.
	// A name that is not set is passed over.
	RemoveVariables(ctx context.Context, id string, names []string) (model.Variables, error)
	// MigrateInstance moves an instance to another version of its definition.
	MigrateInstance(ctx context.Context, id string, migration Migration) (Instance, error)
	// MoveInstance takes an instance from some nodes to others, as a repair.
	MoveInstance(ctx context.Context, id string, move Move) (Instance, error)
	// ImportInstance brings an instance from another engine, with the children that it called. If any of them is
	// refused, nothing is written. Sending it again writes only those that are missing.
	ImportInstance(ctx context.Context, instance ImportInstance) (Imported, error)
	// DeleteInstance removes an instance and its children from every query. Its history stays.
	DeleteInstance(ctx context.Context, id string) error
	// BulkInstances applies one action to each of up to 1000 ids apart.
	BulkInstances(ctx context.Context, action BulkAction, ids []string) ([]BulkResult, error)
	// SendMessage delivers a message to instances, or starts some by their triggers.
	SendMessage(ctx context.Context, message Message) (Delivery, error)

	// Instance reads an instance as it is now.
	Instance(ctx context.Context, id string) (Instance, error)
	// InstanceAt reads an instance as it was.
	InstanceAt(ctx context.Context, id string, moment Moment) (Instance, error)
	// Instances lists those that the caller may read, newest first, without
	// variables, outputs, active nodes, work items and incidents.
	Instances(ctx context.Context, query InstanceQuery) (Page[Instance], error)
	// Trail lists each visit to a node, oldest first.
	Trail(ctx context.Context, id string, paging Paging) (Page[Visit], error)
	// InstanceDiagram draws an instance as SVG, with its path and waiting nodes marked.
	InstanceDiagram(ctx context.Context, id string, moment Moment) ([]byte, error)
}

// Status is where an instance stands.
type Status string

// The statuses. The last three are final.
const (
	StatusPending   Status = "pending"
	StatusRunning   Status = "running"
	StatusSuspended Status = "suspended"
	StatusFaulted   Status = "faulted"
	StatusCompleted Status = "completed"
	StatusRejected  Status = "rejected"
	StatusCancelled Status = "cancelled"
)

// Cause is the act that has brought an instance to where it stands, where its status alone would mislead.
type Cause struct {
	Kind CauseKind `json:"kind"`
	By   string    `json:"by"`
	// Comment is left out in lists.
	Comment string `json:"comment,omitempty"`
}

// CauseKind is what was done.
type CauseKind string

// The kinds of cause.
const (
	// CauseReturned holds while an instance waits at the step to which it was sent back.
	CauseReturned CauseKind = "returned"
	// CauseWithdrawn is a cancel by the starter, and CauseCancelled one by anyone else.
	CauseWithdrawn CauseKind = "withdrawn"
	CauseCancelled CauseKind = "cancelled"
	// CauseGivenUp is the starter's rejection of a request that was sent back to them.
	CauseGivenUp CauseKind = "givenUp"
)

// Instance is one run of a version.
type Instance struct {
	ID           string `json:"id"`
	DefinitionID string `json:"definitionId"`
	VersionID    string `json:"versionId"`
	Version      int    `json:"version"`
	Name         string `json:"name"`
	BusinessKey  string `json:"businessKey"`
	Starter      string `json:"starter"`
	ParentID     string `json:"parentId"`
	// RootID is the first of its chain of callers, or its own id.
	RootID string `json:"rootId"`
	Status Status `json:"status"`
	Cause  *Cause `json:"cause,omitempty"`
	// ImportedFrom names the engine in which it began, if that is another.
	ImportedFrom string `json:"importedFrom,omitempty"`
	// DefinitionName is that of its version, and StarterName the starter's present name. Each is the id if there is none.
	DefinitionName string `json:"definitionName"`
	StarterName    string `json:"starterName"`
	// Summary holds at most 20 inputs, with long texts cut short.
	Summary []SummaryField `json:"summary,omitzero"`
	// WaitingFor names at most 100 tasks, and 100 users and groups for each, of itself and 100 descendants.
	WaitingFor []Waiting `json:"waitingFor,omitzero"`
	// Revision is that of its last event; the first is 0.
	Revision  int             `json:"revision"`
	Variables model.Variables `json:"variables,omitzero"`
	Outputs   model.Variables `json:"outputs,omitzero"`
	// Active holds the nodes that wait.
	Active    []string   `json:"active,omitzero"`
	WorkItems []WorkItem `json:"workItems,omitzero"`
	Incidents []Incident `json:"incidents,omitzero"`
	// Undoing holds the nodes whose work has yet to be taken back, each once, the next first.
	Undoing []string `json:"undoing,omitempty"`
	// Fields declare those of its Variables that are inputs or form fields. Lists leave them out.
	Fields []model.Field `json:"fields,omitempty"`
	// Withdrawable is true if the caller may cancel it now. Lists leave it out.
	Withdrawable bool `json:"withdrawable,omitempty"`
	// Remindable is true if the caller may send a reminder now, and RemindedAt is when someone last did. Lists leave
	// them out.
	Remindable bool       `json:"remindable,omitempty"`
	RemindedAt *time.Time `json:"remindedAt,omitempty"`
	// StartedAt is nil while it is pending, and EndedAt until it has ended.
	StartedAt *time.Time `json:"startedAt"`
	EndedAt   *time.Time `json:"endedAt"`
}

// Incident is why a token has stopped.
type Incident struct {
	Node    string `json:"node"`
	Message string `json:"message"`
	// Undo means that it is the node's undo which has stopped.
	Undo bool `json:"undo,omitempty"`
}

// StartInstance says what to start: the published version of DefinitionID, or
// VersionID, which must be the published one.
type StartInstance struct {
	DefinitionID string `json:"definitionId,omitempty"`
	VersionID    string `json:"versionId,omitempty"`
	// ID is made up if empty.
	ID string `json:"id,omitempty"`
	// Name defaults to the definition's.
	Name        string          `json:"name,omitempty"`
	BusinessKey string          `json:"businessKey,omitempty"`
	Variables   model.Variables `json:"variables,omitempty"`
	Choices     Choices         `json:"choices,omitzero"`
	// Start, if false, leaves the instance pending.
	Start *bool `json:"start,omitempty"`
	// At lets an admin start it at these nodes, as if it had been moved there.
	At []string `json:"at,omitempty"`
}

// Move says what an instance leaves and where it goes on. Either list may be empty.
type Move struct {
	// From are nodes at which it waits. Their work is cancelled, and so is a scope in which nothing is left.
	From []string `json:"from,omitempty"`
	// To are entered, with any scopes around them. A join counts the branches that cannot come any more as arrived.
	To     []string `json:"to,omitempty"`
	Reason string   `json:"reason,omitempty"`
}

// Moved is a move that was made.
type Moved struct {
	Move
	By string    `json:"by"`
	At time.Time `json:"at"`
}

// Migration says where an instance goes.
type Migration struct {
	// Version must have been published.
	Version int `json:"version"`
	// Nodes maps old node ids to new ones. Others keep their id.
	Nodes map[string]string `json:"nodes,omitempty"`
	// DryRun answers as the migration would, and writes nothing.
	DryRun bool `json:"dryRun,omitempty"`
}

// Moment is a point in an instance's past, inclusive. The zero Moment is now.
type Moment struct {
	Revision *int      `query:"revision"`
	At       time.Time `query:"at"`
}

// InstanceQuery filters the list of instances. Empty fields match all.
type InstanceQuery struct {
	Paging
	DefinitionID string `query:"definitionId"`
	VersionID    string `query:"versionId"`
	Status       Status `query:"status"`
	BusinessKey  string `query:"businessKey"`
	Starter      string `query:"starter"`
	ParentID     string `query:"parentId"`
	RootID       string `query:"rootId"`
	Search
	// Assignee holds one of its open items, or is named among the candidates of one that nobody holds.
	Assignee string `query:"assignee"`
	// Top leaves out children.
	Top bool `query:"top"`
	// Undoing keeps those that have work left to undo, whatever their status.
	Undoing bool `query:"undoing"`
}

// Visit is one stay of a token at a node.
type Visit struct {
	Node      string         `json:"node"`
	Name      string         `json:"name"`
	Type      model.NodeType `json:"type"`
	EnteredAt time.Time      `json:"enteredAt"`
	LeftAt    *time.Time     `json:"leftAt"`
	// Outcome is "approve" for an approved task, "cancelled" for a visit cut
	// short, and empty for the normal end of any other node.
	Outcome   model.Outcome `json:"outcome,omitempty"`
	WorkItems []WorkItem    `json:"workItems"`
	// Skipped is set for a task that counts as approved though nobody was asked, and says why.
	Skipped Reason `json:"skipped,omitempty"`
	// UndoneAt is when its work was taken back, if it has been.
	UndoneAt *time.Time `json:"undoneAt,omitempty"`
	// Adjustments say how the people who were asked differ from those whom the task's rule named.
	Adjustments []Adjustment `json:"adjustments,omitempty"`
	// MovedTo is the move that began it, and MovedFrom the one that cut it short.
	MovedTo   *Moved `json:"movedTo,omitempty"`
	MovedFrom *Moved `json:"movedFrom,omitempty"`
	// Imported means that it began in another engine.
	Imported bool `json:"imported,omitempty"`
}

// Message goes to the instance named, or to the unfinished ones with the
// business key, or with neither to all that wait for it. In the last case, and
// when a key reaches nobody, it also starts the definitions that it triggers.
type Message struct {
	Name        string          `json:"name"`
	Variables   model.Variables `json:"variables,omitempty"`
	InstanceID  string          `json:"instanceId,omitempty"`
	BusinessKey string          `json:"businessKey,omitempty"`
}

// Delivery holds the ids of the instances that a message reached and started.
type Delivery struct {
	Delivered []string `json:"delivered"`
	Started   []string `json:"started"`
}
