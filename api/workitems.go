package api

import (
	"context"
	"time"

	"github.com/flowledger/flowledger/model"
)

type workItems interface {
	// Finish approves or rejects a work item, and runs its instance up to the next wait.
	Finish(ctx context.Context, id string, finish Finish) (Instance, error)
	// PreFinish says which choices that finish would have to make. It writes nothing.
	PreFinish(ctx context.Context, id string, finish Finish) ([]Need, error)
	// Claim makes the caller the assignee.
	Claim(ctx context.Context, id string) (Instance, error)
	// Release opens a claimed item to its candidates again.
	Release(ctx context.Context, id string) (Instance, error)
	// Forward makes another person the assignee.
	Forward(ctx context.Context, id string, to Handover) (Instance, error)
	// AddSigner opens one more item that the task needs.
	AddSigner(ctx context.Context, id, user string) (Instance, error)
	// AddSignerWithComment is AddSigner with a comment, which the new item carries.
	AddSignerWithComment(ctx context.Context, id string, signer Handover) (Instance, error)
	// Return goes back to an earlier task or to the start, and cancels what followed from it.
	Return(ctx context.Context, id string, to Handover) (Instance, error)

	// WorkItem reads one item, with what the caller can do to it.
	WorkItem(ctx context.Context, id string) (WorkItem, error)
	// Inbox lists the caller's items: open ones oldest first, other views newest first.
	Inbox(ctx context.Context, query InboxQuery) (Page[WorkItem], error)
	// WorkItems lists everyone's items, oldest first. It is for admins and auditors.
	WorkItems(ctx context.Context, query WorkItemQuery) (Page[WorkItem], error)
}

// ItemStatus is where a work item stands.
type ItemStatus string

// The statuses of a work item.
const (
	ItemOpen      ItemStatus = "open"
	ItemFinished  ItemStatus = "finished"
	ItemCancelled ItemStatus = "cancelled"
	ItemExpired   ItemStatus = "expired"
)

// WorkItem is one decision that a task asks of a person.
type WorkItem struct {
	ID           string     `json:"id"`
	InstanceID   string     `json:"instanceId"`
	InstanceName string     `json:"instanceName"`
	Starter      string     `json:"starter"`
	BusinessKey  string     `json:"businessKey"`
	DefinitionID string     `json:"definitionId"`
	Node         string     `json:"node"`
	Name         string     `json:"name"`
	Status       ItemStatus `json:"status"`
	// DefinitionName, StarterName and Summary are those of its instance.
	DefinitionName string         `json:"definitionName"`
	StarterName    string         `json:"starterName"`
	Summary        []SummaryField `json:"summary,omitzero"`
	// InstanceStatus and InstanceCause say where its instance stands. Only lists of items have them.
	InstanceStatus Status `json:"instanceStatus,omitempty"`
	InstanceCause  *Cause `json:"instanceCause,omitempty"`
	// Amendment is true if it asks the starter to amend a request that was sent back. To approve it is to send the
	// request again, and to reject it is to give up.
	Amendment bool `json:"amendment,omitempty"`
	// NoReject is true if it can only be completed, which is to approve it.
	NoReject bool `json:"noReject,omitempty"`
	// Assignee, if set, is the only person who may act.
	Assignee   string      `json:"assignee"`
	Candidates People      `json:"candidates"`
	DueAt      *time.Time  `json:"dueAt"`
	Overdue    bool        `json:"overdue"`
	Form       *model.Form `json:"form"`
	CreatedAt  time.Time   `json:"createdAt"`
	// Abridged is true if, to keep a large answer small, Form was left out, or Candidates or a text were cut short.
	// Read the item by itself before relying on those.
	Abridged bool `json:"abridged,omitempty"`

	// ClosedAt, and for a finished item By, Outcome and Comment, say how it
	// ended. An item that sent its request back has the outcome "return".
	ClosedAt *time.Time    `json:"closedAt,omitempty"`
	By       string        `json:"by,omitempty"`
	Outcome  model.Outcome `json:"outcome,omitempty"`
	Comment  string        `json:"comment,omitempty"`
	// OnBehalfOf is the person for whom By acted as a delegate. In the caller's inbox, and on a single item that is
	// open, it is the person for whom the caller would act.
	OnBehalfOf string `json:"onBehalfOf,omitempty"`
	// Skipped is set if By was not asked, and says why the item counts as approved all the same.
	Skipped Reason `json:"skipped,omitempty"`
	// TaskOutcome is how its whole task ended, as [Visit.Outcome], or "skipped". Only the view "cc" has it.
	TaskOutcome model.Outcome `json:"taskOutcome,omitempty"`

	// Editable declares the inputs that Form.Edit names. Only a single item has it.
	Editable []model.Field `json:"editable,omitempty"`
	// Changes are what its holder changed of the inputs. Only the trail and a single item have them.
	Changes []FieldChange `json:"changes,omitempty"`
	// Handovers are its forwards so far. Only the trail and a single item have them.
	Handovers []Forwarding `json:"handovers,omitempty"`
	// Added says who added its signer, and why. Only the trail and a single item have it.
	Added *Forwarding `json:"added,omitempty"`
	// Actions are those open to the caller: "finish", "claim", "release",
	// "forward", "add-signer" and "return". Only a single item has them.
	Actions []string `json:"actions,omitempty"`
	// ReturnTo holds the nodes that "return" can go to, nearest first.
	ReturnTo []string `json:"returnTo,omitempty"`
}

// Forwarding is one passing-on of a work item, or the adding of a signer.
type Forwarding struct {
	By      string    `json:"by"`
	To      string    `json:"to"`
	Comment string    `json:"comment,omitempty"`
	At      time.Time `json:"at"`
	// From is set if it was not By's own item: By was their delegate, or handed their work over.
	From string `json:"from,omitempty"`
}

// People are users, groups and departments.
type People struct {
	UserIDs  []string `json:"userIds,omitzero"`
	GroupIDs []string `json:"groupIds,omitzero"`
	// DepartmentIDs stand for the members of those departments and of those below.
	DepartmentIDs []string `json:"departmentIds,omitempty"`
}

// Finish is a person's decision.
type Finish struct {
	// Outcome is model.Approve, the default, or model.Reject.
	Outcome   model.Outcome   `json:"outcome,omitempty"`
	Comment   string          `json:"comment,omitempty"`
	Variables model.Variables `json:"variables,omitempty"`
	Choices   Choices         `json:"choices,omitzero"`
}

// Handover names a person for Forward and AddSignerWithComment, and a node for Return.
type Handover struct {
	To      string `json:"to"`
	Comment string `json:"comment,omitempty"`
}

// Choices answer a node's needs. The maps are by the id of the later task.
type Choices struct {
	Executors map[string][]string       `json:"executors,omitempty"`
	Deadlines map[string]model.Duration `json:"deadlines,omitempty"`
	Counts    map[string]int            `json:"counts,omitempty"`
	// Route is the id of the line to take.
	Route string `json:"route,omitempty"`
}

// NeedKind is what has to be chosen.
type NeedKind string

// The kinds of need.
const (
	NeedExecutors NeedKind = "executors"
	NeedDeadline  NeedKind = "deadline"
	NeedCount     NeedKind = "count"
	NeedRoute     NeedKind = "route"
)

// Need is a choice that a finish or a start must make.
type Need struct {
	Kind NeedKind `json:"kind"`
	// Node is the later task that the choice is for.
	Node string `json:"node,omitempty"`
	// Options are the ids of the lines to choose from, or the people if the model bounds them.
	Options []string `json:"options,omitempty"`
	// Min and Max bound a count or a deadline, as the model writes them.
	Min string `json:"min,omitempty"`
	Max string `json:"max,omitempty"`
}

// InboxView is one of a person's lists. Empty means InboxOpen.
type InboxView string

// The views of an inbox.
const (
	InboxOpen InboxView = "open"
	// InboxDone holds what the caller has finished or forwarded.
	InboxDone InboxView = "done"
	InboxCC   InboxView = "cc"
	// InboxWithdrawn holds what waited for the caller when its instance was withdrawn or cancelled.
	InboxWithdrawn InboxView = "withdrawn"
)

// InboxQuery filters an inbox.
type InboxQuery struct {
	Paging
	View         InboxView `query:"view"`
	DefinitionID string    `query:"definitionId"`
	Starter      string    `query:"starter"`
	Search
}

// WorkItemQuery filters the list of all work items. Empty fields match all.
type WorkItemQuery struct {
	Paging
	InstanceID   string     `query:"instanceId"`
	DefinitionID string     `query:"definitionId"`
	Status       ItemStatus `query:"status"`
	Overdue      *bool      `query:"overdue"`
	Starter      string     `query:"starter"`
	Search
	// Assignee holds the open item, or is named among its candidates while nobody holds it.
	Assignee string `query:"assignee"`
	// Stranded keeps the open items on which only disabled people could act.
	Stranded bool `query:"stranded"`
}
