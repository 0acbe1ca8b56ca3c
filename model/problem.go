package model

// Severity says whether a problem stops a model from being published.
type Severity string

// The severities.
const (
	SeverityError   Severity = "error"
	SeverityWarning Severity = "warning"
)

// Problem is something wrong or doubtful in a model.
type Problem struct {
	Severity Severity `json:"severity"`
	// Code is stable, such as "unknown_node".
	Code string `json:"code"`
	// Message says what is wrong and how to mend it.
	Message string `json:"message"`
	Node    string `json:"node,omitempty"`
	// LineID is the line of the graph that it concerns.
	LineID string `json:"lineId,omitempty"`
	// Line is where it stands in the file, from 1.
	Line int `json:"line,omitempty"`
	// Trace holds the nodes that lead to a deadlock.
	Trace []string `json:"trace,omitempty"`
}

// Validator is a rule of your own that every model must pass to be published.
// It must not change the model.
type Validator func(*Model) []Problem
