package events

import "github.com/flowledger/flowledger/model"

var connectionFacts = []factType{
	of[ConnectionSaved]().since(2), of[ConnectionDeleted]().since(2), of[ConnectionCalled]().since(2),
}

// ConnectionSaved creates or replaces a connection.
type ConnectionSaved struct {
	URL string `json:"url"`
	// Headers holds sealed values.
	Headers map[string]string `json:"headers,omitempty"`
}

// Redacted leaves only the names of the headers.
func (f ConnectionSaved) Redacted() Fact {
	names := make(map[string]string, len(f.Headers))
	for name := range f.Headers {
		names[name] = ""
	}
	return &ConnectionSaved{URL: f.URL, Headers: names}
}

// ConnectionDeleted removes a connection.
type ConnectionDeleted struct{}

// ConnectionCalled is one attempt of an instance's request. The facts that follow say what became of its job. Only its
// Failure may quote the instance's values, as the other system gave them back.
type ConnectionCalled struct {
	Step
	Connection string `json:"connection"`
	Method     string `json:"method"`
	// Status is zero if no answer came, and Failure says why there was none to use.
	Status  int    `json:"status,omitempty"`
	Failure string `json:"failure,omitempty"`
	Millis  int    `json:"millis"`
}

// usesRequests reports whether a model has an http node, or one of its keys on any other.
func usesRequests(m *model.Model) bool {
	for n := range m.AllNodes() {
		if n.Type == model.HTTP || n.Connection != "" || n.Method != "" || n.Path != "" || len(n.Query) > 0 ||
			n.Body != "" || n.Timeout != "" {
			return true
		}
	}
	return false
}

// The stored names.

func (*ConnectionSaved) EventType() string   { return "ConnectionSaved" }
func (*ConnectionDeleted) EventType() string { return "ConnectionDeleted" }
func (*ConnectionCalled) EventType() string  { return "ConnectionCalled" }
