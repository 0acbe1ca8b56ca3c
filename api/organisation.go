package api

import (
	"time"
)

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

// Reason is why someone whom a task's rule names was not asked.
type Reason string

// The reasons.
const (
	// ReasonStarter comes from ifStarter, ReasonRepeated from ifRepeated, and ReasonDecided from distinctFrom.
	ReasonStarter  Reason = "starter"
	ReasonRepeated Reason = "repeated"
	ReasonDecided  Reason = "decided"
	ReasonDisabled Reason = "disabled"
)

// Adjustment is a person whom a task's rule named, and who was left out, or replaced by To.
type Adjustment struct {
	User   string `json:"user"`
	To     string `json:"to,omitempty"`
	Reason Reason `json:"reason"`
}
