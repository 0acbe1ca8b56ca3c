package events

import "time"

var remindFacts = []factType{
	of[ReminderSet]().since(2), of[ReminderAsked]().since(2), of[WorkItemsReminded]().since(2),
}

// ReminderSet replaces a task's next reminder.
type ReminderSet struct {
	Step
	// Due is zero if there is to be no more.
	Due time.Time `json:"due,omitzero"`
	// Sent counts those that its present people have had.
	Sent int `json:"sent,omitempty"`
}

// ReminderAsked is someone's wish that those whom the instance waits for be reminded.
type ReminderAsked struct {
	// By and At stay the same as it is passed down from a caller.
	By string    `json:"by"`
	At time.Time `json:"at"`
	// Children are the instances that it is passed down to.
	Children []string `json:"children,omitempty"`
}

// WorkItemsReminded reminds those who may act on some open items. It changes none of them.
type WorkItemsReminded struct {
	Items []ItemNumber `json:"items"`
	// By is who asked for it. It is empty if the task's own schedule did.
	By string `json:"by,omitempty"`
}

// The stored names.

func (*ReminderSet) EventType() string       { return "ReminderSet" }
func (*ReminderAsked) EventType() string     { return "ReminderAsked" }
func (*WorkItemsReminded) EventType() string { return "WorkItemsReminded" }
