package api

import (
	"context"
	"time"

	"github.com/flowledger/flowledger/model"
)

type organisation interface {
	// Delegate lets someone act for a person who is away. Repeating it gives the same delegation.
	Delegate(ctx context.Context, delegation NewDelegation) (Delegation, error)
	// DeleteDelegation ends one now. It is for the person who is away, and for admins.
	DeleteDelegation(ctx context.Context, id string) error
	// Delegations lists those that have not run out, the first to end first: an admin's all, and anyone else's own.
	Delegations(ctx context.Context, query DelegationQuery) (Page[Delegation], error)
	// HandOver passes a user's open items, reports and departments to a successor, who stands for them in rules while
	// they are disabled. It is for admins. If it is cut short, repeat it.
	HandOver(ctx context.Context, user, to string) (HandedOver, error)

	// PutCalendar creates or replaces a calendar. Times that have been set by it stay as they are.
	PutCalendar(ctx context.Context, id string, calendar PutCalendar) (Calendar, error)
	// DeleteCalendar removes a calendar. A step that needs it becomes an incident.
	DeleteCalendar(ctx context.Context, id string) error
	// Calendar reads one calendar.
	Calendar(ctx context.Context, id string) (Calendar, error)
	// Calendars lists them by id.
	Calendars(ctx context.Context, paging Paging) (Page[Calendar], error)

	// PutDecisionTable creates or replaces a decision table from a CSV or XLSX file.
	PutDecisionTable(ctx context.Context, id string, file []byte) (DecisionTable, error)
	// DeleteDecisionTable removes a table. A step that needs it becomes an incident.
	DeleteDecisionTable(ctx context.Context, id string) error
	// DecisionTable reads one table.
	DecisionTable(ctx context.Context, id string) (DecisionTable, error)
	// DecisionTables lists them by id, without their rows.
	DecisionTables(ctx context.Context, paging Paging) (Page[DecisionTable], error)
	// TryDecisionTable gives what decide() would for some values. It writes nothing.
	TryDecisionTable(ctx context.Context, id string, given model.Variables) (Decision, error)
}

// NewDelegation lets To act for User.
type NewDelegation struct {
	// User is the caller by default. Only an admin may name another.
	User string `json:"user,omitempty"`
	To   string `json:"to"`
	// From is now by default. Without Until it lasts until it is deleted.
	From  time.Time `json:"from,omitzero"`
	Until time.Time `json:"until,omitzero"`
	// DefinitionIDs limit it to those definitions' items.
	DefinitionIDs []string `json:"definitionIds,omitempty"`
}

// Delegation lets To act on the items that are assigned to User or name them.
type Delegation struct {
	ID            string     `json:"id"`
	User          string     `json:"user"`
	To            string     `json:"to"`
	From          time.Time  `json:"from"`
	Until         *time.Time `json:"until"`
	DefinitionIDs []string   `json:"definitionIds"`
}

// DelegationQuery filters the list of delegations. Empty fields match all.
type DelegationQuery struct {
	Paging
	User string `query:"user"`
	To   string `query:"to"`
}

// HandedOver is what a handover did with a user's open items.
type HandedOver struct {
	// Items counts those that have passed to the successor.
	Items   int           `json:"items"`
	Refused []RefusedItem `json:"refused"`
}

// RefusedItem is an item that a successor may not take. It stays where it was.
type RefusedItem struct {
	ID     string `json:"id"`
	Code   Code   `json:"code"`
	Detail string `json:"detail"`
}

// PutCalendar is the working time of a place.
type PutCalendar struct {
	Name string `json:"name,omitempty"`
	// TimeZone is an IANA name. The default is UTC.
	TimeZone string `json:"timeZone,omitempty"`
	// Hours holds periods like "09:00-12:00", by "mon" to "sun".
	Hours map[string][]string `json:"hours,omitempty"`
	// Holidays are dates that are not worked, and Workdays those worked in exchange, with Monday's hours.
	Holidays []string `json:"holidays,omitempty"`
	Workdays []string `json:"workdays,omitempty"`
	// IfMatch, if set, is the ETag that the calendar must have: "0" for one that must not exist yet.
	IfMatch string `json:"-"`
}

// Calendar is a stored [PutCalendar].
type Calendar struct {
	ID       string              `json:"id"`
	Name     string              `json:"name"`
	TimeZone string              `json:"timeZone"`
	Hours    map[string][]string `json:"hours"`
	Holidays []string            `json:"holidays"`
	Workdays []string            `json:"workdays"`
	ETag     string              `json:"etag"`
}

// DecisionTable is rules, of which the first that matches counts.
type DecisionTable struct {
	ID string `json:"id"`
	// Columns are named as in the file: a result's name begins with "=".
	Columns []string `json:"columns"`
	// Rows holds each rule's cells, and Rules counts them. Lists leave Rows out.
	Rows      [][]string `json:"rows,omitempty"`
	Rules     int        `json:"rules"`
	UpdatedAt time.Time  `json:"updatedAt"`
	UpdatedBy string     `json:"updatedBy"`
}

// Decision is the first rule of a table that matches.
type Decision struct {
	// Rule counts from 1. It is 0, and Results are nil, if none matches.
	Rule    int             `json:"rule"`
	Results model.Variables `json:"results"`
}

// Reason is why someone whom a task's rule names was not asked.
type Reason string

// The reasons.
const (
	// ReasonStarter comes from ifStarter, ReasonRepeated from ifRepeated, and ReasonDecided from distinctFrom.
	ReasonStarter  Reason = "starter"
	ReasonRepeated Reason = "repeated"
	ReasonDecided  Reason = "decided"
	ReasonDisabled Reason = "disabled"
	// ReasonNobody comes from ifNobody, and so does ReasonNoManager, where the task's rule asked only for a manager.
	ReasonNobody    Reason = "nobody"
	ReasonNoManager Reason = "noManager"
	// ReasonCopy marks the item of a copy node. Its candidates were told, and not asked.
	ReasonCopy Reason = "copy"
)

// Adjustment is a person whom a task's rule named, and who was left out, or replaced by To.
type Adjustment struct {
	User   string `json:"user"`
	To     string `json:"to,omitempty"`
	Reason Reason `json:"reason"`
}
