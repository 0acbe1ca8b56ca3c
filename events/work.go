package events

import (
	"time"

	"github.com/flowledger/flowledger/model"
)

var workFacts = []factType{
	of[TaskBegan](), of[WorkItemOpened](), of[WorkItemClaimed](), of[WorkItemReleased](), of[WorkItemForwarded](),
	of[SignerAdded](), of[WorkItemFinished](), of[WorkItemReturned](), of[WorkItemsClosed](), of[WorkItemsOverdue](),
	of[ChoicesMade](), of[DeadlinePassed](), of[WorkItemsReassigned]().since(2),
}

// ItemNumber numbers an instance's work items from 1.
type ItemNumber int

// ItemChange is a fact that changes work items which are open.
type ItemChange interface {
	Fact
	Changes() []ItemNumber
}

// Item is the work item that a fact concerns.
type Item struct {
	Number ItemNumber `json:"item"`
	Node   string     `json:"node"`
}

// Changes gives the one item.
func (i Item) Changes() []ItemNumber { return []ItemNumber{i.Number} }

// ItemStatus is how a work item was closed, such as "cancelled".
type ItemStatus string

// People are users and groups.
type People struct {
	UserIDs  []string `json:"userIds,omitzero"`
	GroupIDs []string `json:"groupIds,omitzero"`
}

// Choices are what a person settled for later tasks, by the task's id.
type Choices struct {
	Executors map[string][]string       `json:"executors,omitempty"`
	Deadlines map[string]model.Duration `json:"deadlines,omitempty"`
	Counts    map[string]int            `json:"counts,omitempty"`
	// Route is the id of the line to take.
	Route string `json:"route,omitempty"`
}

// TaskBegan gives the terms of a task whose mode is not "any". With that mode it lifts the terms that the task
// had before a migration.
type TaskBegan struct {
	Step
	Mode model.Mode `json:"mode"`
	// Queue holds the people of a sequence, in order.
	Queue  []string `json:"queue,omitempty"`
	Quorum int      `json:"quorum,omitempty"`
}

// WorkItemOpened asks someone to decide.
type WorkItemOpened struct {
	Item
	Visit      VisitID `json:"visit"`
	Name       string  `json:"name,omitempty"`
	Assignee   string  `json:"assignee,omitempty"`
	Candidates People  `json:"candidates,omitzero"`
	// Excluded may never act on it.
	Excluded string    `json:"excluded,omitempty"`
	DueAt    time.Time `json:"dueAt,omitzero"`
	Overdue  bool      `json:"overdue,omitempty"`
	// CC is set on a task's first item.
	CC People `json:"cc,omitzero"`
}

// WorkItemClaimed makes the actor the assignee.
type WorkItemClaimed struct{ Item }

// WorkItemReleased clears the assignee.
type WorkItemReleased struct{ Item }

// WorkItemForwarded makes another person the assignee.
type WorkItemForwarded struct {
	Item
	To      string `json:"to"`
	Comment string `json:"comment,omitempty"`
}

// SignerAdded precedes the item that the holder of another has asked for.
type SignerAdded struct {
	Item
	User    string `json:"user"`
	Comment string `json:"comment,omitempty"`
}

func commentsOnSigner(fact Fact) bool {
	added, is := fact.(*SignerAdded)
	return is && added.Comment != ""
}

// WorkItemFinished is a person's decision.
type WorkItemFinished struct {
	Item
	Outcome   model.Outcome   `json:"outcome"`
	Comment   string          `json:"comment,omitempty"`
	Variables model.Variables `json:"variables,omitempty"`
}

// WorkItemReturned sends the request back to an earlier node.
type WorkItemReturned struct {
	Item
	To      string `json:"to"`
	Comment string `json:"comment,omitempty"`
}

// WorkItemsClosed cancels or expires items that nobody finished.
type WorkItemsClosed struct {
	Items  []ItemNumber `json:"items"`
	Status ItemStatus   `json:"status"`
}

// Changes gives the items.
func (f *WorkItemsClosed) Changes() []ItemNumber { return f.Items }

// WorkItemsOverdue flags items, and passes them on if To names anyone.
type WorkItemsOverdue struct {
	Items []ItemNumber `json:"items"`
	To    People       `json:"to,omitzero"`
}

// Changes gives the items.
func (f *WorkItemsOverdue) Changes() []ItemNumber { return f.Items }

// WorkItemsReassigned gives items the people of the task that a migration has moved them to.
type WorkItemsReassigned struct {
	Items      []ItemNumber `json:"items"`
	Assignee   string       `json:"assignee,omitempty"`
	Candidates People       `json:"candidates,omitzero"`
	Excluded   string       `json:"excluded,omitempty"`
}

// Changes gives the items.
func (f *WorkItemsReassigned) Changes() []ItemNumber { return f.Items }

// ChoicesMade answers a node's needs.
type ChoicesMade struct {
	Node string `json:"node"`
	Choices
}

// DeadlinePassed is a task's timer firing.
type DeadlinePassed struct {
	Step
	Then model.DeadlineAction `json:"then"`
}

// The stored names.

func (*TaskBegan) EventType() string           { return "TaskBegan" }
func (*WorkItemOpened) EventType() string      { return "WorkItemOpened" }
func (*WorkItemClaimed) EventType() string     { return "WorkItemClaimed" }
func (*WorkItemReleased) EventType() string    { return "WorkItemReleased" }
func (*WorkItemForwarded) EventType() string   { return "WorkItemForwarded" }
func (*SignerAdded) EventType() string         { return "SignerAdded" }
func (*WorkItemFinished) EventType() string    { return "WorkItemFinished" }
func (*WorkItemReturned) EventType() string    { return "WorkItemReturned" }
func (*WorkItemsClosed) EventType() string     { return "WorkItemsClosed" }
func (*WorkItemsOverdue) EventType() string    { return "WorkItemsOverdue" }
func (*ChoicesMade) EventType() string         { return "ChoicesMade" }
func (*DeadlinePassed) EventType() string      { return "DeadlinePassed" }
func (*WorkItemsReassigned) EventType() string { return "WorkItemsReassigned" }
