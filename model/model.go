// Package model is the native form of a workflow definition: a graph of nodes
// and lines. Files of every format become a [Model] when they are saved, and
// the engine runs nothing else.
package model

// MaxNodes is the most nodes that one model may have, those in scopes included.
const MaxNodes = 2000

// MaxDepth is how deep scopes, calls and the values of variables may nest.
const MaxDepth = 64

// Model is one version of a workflow.
type Model struct {
	ID          string  `json:"id,omitempty"`
	Name        string  `json:"name,omitempty"`
	Description string  `json:"description,omitempty"`
	Nodes       []Node  `json:"nodes"`
	Lines       []Line  `json:"lines"`
	Inputs      []Field `json:"inputs,omitempty"`
	// FormKey names a start form that your application keeps.
	FormKey string `json:"formKey,omitempty"`
	// Outputs name the variables that a completed instance reports.
	Outputs []Field `json:"outputs,omitempty"`
	// Variables are initial values.
	Variables Variables `json:"variables,omitempty"`
	// Starters says who may start it. Empty means everyone.
	Starters Rules     `json:"starters,omitempty"`
	Package  string    `json:"package,omitempty"`
	Options  Options   `json:"options,omitzero"`
	Triggers []Trigger `json:"triggers,omitempty"`
	// Title gives an instance its name, unless the start gives one, and again whenever an input changes.
	Title Expression `json:"title,omitempty"`
	// Checks are conditions over the inputs.
	Checks []Check `json:"checks,omitempty"`
	// WithdrawUntil is a node: once a token has entered it, only an admin may cancel.
	WithdrawUntil string `json:"withdrawUntil,omitempty"`
}

// Options say how other definitions and applications may use this one.
type Options struct {
	// UsableAsActivity lists the published version in the activity registry.
	UsableAsActivity bool `json:"usableAsActivity,omitempty"`
	// AutoUpdateConsumingWorkflows re-pins the callers of an activity when it is published.
	AutoUpdateConsumingWorkflows bool `json:"autoUpdateConsumingWorkflows,omitempty"`
	// StrictVariables lets an application that acts for a person set only what that person could.
	StrictVariables bool `json:"strictVariables,omitempty"`
	// UncheckedCalls takes a caller's variables as they come. The inputs' rules then hold for people and programs only.
	UncheckedCalls bool `json:"uncheckedCalls,omitempty"`
}

// Trigger starts an instance of the published version. It has exactly one of
// Message, Cron, Every and At.
type Trigger struct {
	Message string `json:"message,omitempty"`
	// Cron has five fields, or six with seconds first.
	Cron string `json:"cron,omitempty"`
	// TimeZone is the IANA zone of Cron. Empty means UTC.
	TimeZone string `json:"timeZone,omitempty"`
	// Every counts from the moment that the version is published.
	Every Duration `json:"every,omitempty"`
	// At is one RFC 3339 time.
	At string `json:"at,omitempty"`
	// Times limits how often Cron or Every fires for one version. Zero is no limit.
	Times int `json:"times,omitempty"`
	// Until is the RFC 3339 time after which Cron or Every fires no more.
	Until string `json:"until,omitempty"`
	// Node is the top-level node at which the instance begins, if not the start.
	Node string `json:"node,omitempty"`
}

// Line leads from one node to another of the same scope.
type Line struct {
	// ID defaults to "FROM-TO".
	ID        string     `json:"id,omitempty"`
	From      string     `json:"from"`
	To        string     `json:"to"`
	Name      string     `json:"name,omitempty"`
	Condition Expression `json:"condition,omitempty"`
	// Default marks the line to take when no other holds.
	Default bool `json:"default,omitempty"`
	// On is the outcome that the line is for. Empty means the normal one.
	On Outcome `json:"on,omitempty"`
	// Points is the line's course as its author drew it.
	Points []Point `json:"points,omitempty"`
}

// Outcome is how a node ended. Besides the constants, an end node may give any name.
type Outcome string

// The outcomes of a task. On a line, Approve means the same as no outcome.
const (
	Approve Outcome = "approve"
	Reject  Outcome = "reject"
	Timeout Outcome = "timeout"
)

// Expression is source text in the expr language, over an instance's variables.
type Expression string

// Duration is ISO 8601 ("PT48H") or Go style ("48h").
type Duration string

// Point is a place in a diagram.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Box is an area in a diagram, measured from the top left of the whole drawing.
type Box struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}
