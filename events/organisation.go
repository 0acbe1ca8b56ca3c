package events

import (
	"time"

	"github.com/flowledger/flowledger/model"
)

var organisationFacts = []factType{
	of[OrganisationConsulted]().since(2), of[PeopleAdjusted]().since(2), of[WorkItemsSkipped]().since(2),
	of[DelegateActed]().since(2), of[WorkItemsHandedOver]().since(2),
	of[DelegationMade]().since(2), of[DelegationEnded]().since(2),
	of[CalendarSaved]().since(2), of[CalendarDeleted]().since(2),
	of[DecisionTableSaved]().since(2), of[DecisionTableDeleted]().since(2),
}

// OrganisationConsulted holds what a command read of the organisation, besides what DirectoryConsulted holds.
type OrganisationConsulted struct {
	// People and Departments hold nil for one that did not exist.
	People      map[string]*PersonFound     `json:"people,omitempty"`
	Departments map[string]*DepartmentFound `json:"departments,omitempty"`
	// Groups holds those that each person was in.
	Groups map[string][]string `json:"groups,omitempty"`
	// Disabled holds each such person's successor, or nothing. Anyone else whom a rule named was enabled.
	Disabled map[string]string `json:"disabled,omitempty"`
	// Calendars and Tables hold how many events each one's stream had.
	Calendars map[string]int `json:"calendars,omitempty"`
	Tables    map[string]int `json:"tables,omitempty"`
}

// PersonFound is a user as an expression saw them.
type PersonFound struct {
	Name       string          `json:"name,omitempty"`
	Department string          `json:"department,omitempty"`
	Groups     []string        `json:"groups,omitempty"`
	Attributes model.Variables `json:"attributes,omitempty"`
}

// DepartmentFound is a department as an expression saw it.
type DepartmentFound struct {
	Parent string `json:"parent,omitempty"`
	Head   string `json:"head,omitempty"`
}

// Reason is why someone whom a rule names is not asked.
type Reason string

// The reasons.
const (
	// ReasonStarter is for the person who made the request.
	ReasonStarter Reason = "starter"
	// ReasonRepeated is for someone who has approved it already.
	ReasonRepeated Reason = "repeated"
	// ReasonDecided is for someone who decided at a task that this one is distinct from.
	ReasonDecided  Reason = "decided"
	ReasonDisabled Reason = "disabled"
	// ReasonCopy is for the item of a copy node, which asks nothing of anyone. Its Skip has no user.
	ReasonCopy Reason = "copy"
)

// Adjustment is one person who was left out of a task, or replaced by To.
type Adjustment struct {
	User   string `json:"user"`
	To     string `json:"to,omitempty"`
	Reason Reason `json:"reason"`
}

// PeopleAdjusted says how the people of a task differ from those whom its rule named.
type PeopleAdjusted struct {
	Step
	Adjustments []Adjustment `json:"adjustments"`
}

// Skip is an item that counts as approved by someone who was not asked.
type Skip struct {
	Item   ItemNumber `json:"item"`
	User   string     `json:"user"`
	Reason Reason     `json:"reason"`
}

// WorkItemsSkipped approves items of one task, which have just been opened. They are in the order of their numbers.
type WorkItemsSkipped struct {
	Step
	Skips []Skip `json:"skips"`
}

// Changes gives the items.
func (f *WorkItemsSkipped) Changes() []ItemNumber {
	numbers := make([]ItemNumber, len(f.Skips))
	for i, skip := range f.Skips {
		numbers[i] = skip.Item
	}
	return numbers
}

// DelegateActed precedes what its actor does to an item as someone's delegate.
type DelegateActed struct {
	Item
	For string `json:"for"`
}

// WorkItemsHandedOver puts a successor in someone's place, as the assignee and among the candidates.
type WorkItemsHandedOver struct {
	Items []ItemNumber `json:"items"`
	From  string       `json:"from"`
	To    string       `json:"to"`
}

// Changes gives the items.
func (f *WorkItemsHandedOver) Changes() []ItemNumber { return f.Items }

// DelegationMade lets the person whose stream holds it act for User.
type DelegationMade struct {
	// Number counts the stream's delegations from 1.
	Number int       `json:"number"`
	User   string    `json:"user"`
	From   time.Time `json:"from"`
	// Until is zero for one that lasts until it is ended.
	Until         time.Time `json:"until,omitzero"`
	DefinitionIDs []string  `json:"definitionIds,omitempty"`
}

// DelegationEnded removes a delegation.
type DelegationEnded struct {
	Number int `json:"number"`
}

// CalendarSaved creates or replaces a calendar.
type CalendarSaved struct {
	Name     string `json:"name,omitempty"`
	TimeZone string `json:"timeZone,omitempty"`
	// Hours holds periods like "09:00-12:00", by "mon" to "sun".
	Hours    map[string][]string `json:"hours"`
	Holidays []string            `json:"holidays,omitempty"`
	Workdays []string            `json:"workdays,omitempty"`
}

// CalendarDeleted removes a calendar.
type CalendarDeleted struct{}

// DecisionTableSaved creates or replaces a decision table. Each row has a cell for each column, as it was written.
type DecisionTableSaved struct {
	Columns []string   `json:"columns"`
	Rows    [][]string `json:"rows"`
}

// DecisionTableDeleted removes a decision table.
type DecisionTableDeleted struct{}

// The stored names.

func (*OrganisationConsulted) EventType() string { return "OrganisationConsulted" }
func (*PeopleAdjusted) EventType() string        { return "PeopleAdjusted" }
func (*WorkItemsSkipped) EventType() string      { return "WorkItemsSkipped" }
func (*DelegateActed) EventType() string         { return "DelegateActed" }
func (*WorkItemsHandedOver) EventType() string   { return "WorkItemsHandedOver" }
func (*DelegationMade) EventType() string        { return "DelegationMade" }
func (*DelegationEnded) EventType() string       { return "DelegationEnded" }
func (*CalendarSaved) EventType() string         { return "CalendarSaved" }
func (*CalendarDeleted) EventType() string       { return "CalendarDeleted" }
func (*DecisionTableSaved) EventType() string    { return "DecisionTableSaved" }
func (*DecisionTableDeleted) EventType() string  { return "DecisionTableDeleted" }
