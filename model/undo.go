package model

// Undo takes a completed node's work back, when its instance is cancelled or rejected, when a return goes back past
// it, or at a compensate node. Its expressions see the variables as the node left them.
type Undo struct {
	// Job is the type of job to offer. Without it, the undo of an http node is a request.
	Job    string                `json:"job,omitempty"`
	Inputs map[string]Expression `json:"inputs,omitempty"`
	// Attempts and Backoff are the node's own by default.
	Attempts int      `json:"attempts,omitempty"`
	Backoff  Duration `json:"backoff,omitempty"`

	// These are as on an http node. Connection is the node's own by default.
	Connection string                `json:"connection,omitempty"`
	Method     string                `json:"method,omitempty"`
	Path       string                `json:"path,omitempty"`
	Query      map[string]Expression `json:"query,omitempty"`
	Body       Expression            `json:"body,omitempty"`
	Timeout    Duration              `json:"timeout,omitempty"`
	Outputs    map[string]Expression `json:"outputs,omitempty"`
}
