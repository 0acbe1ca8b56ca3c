package graph

import (
	"slices"
	"strings"
	"time"

	"github.com/flowledger/flowledger/aggregates/schedule"
	"github.com/flowledger/flowledger/model"
)

// HTTP makes a request through a connection. It is a job that the server works itself.
type HTTP struct {
	defaults
	Request
	Outputs  map[string]model.Expression
	Attempts int
	Backoff  model.Duration
	Undo     *Undo
}

var httpType = nodeType{
	keys: "connection method path inputs query body timeout outputs attempts backoff undo",
	read: func(n *model.Node) Spec {
		return &HTTP{
			Request: Request{
				Connection: n.Connection, Method: n.Method, Path: n.Path, Inputs: n.Inputs, Query: n.Query, Body: n.Body,
				Timeout: n.Timeout,
			},
			Outputs: n.Outputs, Attempts: n.Attempts, Backoff: n.Backoff, Undo: readUndo(n),
		}
	},
	repeats: true,
	setsOff: []model.NodeType{model.Timer, model.Message, model.Condition, model.Error},
}

func (h *HTTP) expressions(visit visitor) {
	h.expressionsUnder("", visit)
	visit.named("outputs", h.Outputs)
	h.Undo.expressions(visit)
}

func (h *HTTP) check(s subject, n *Node) {
	h.checkUnder("", s)
	s.notNegative("attempts", h.Attempts)
	s.duration("backoff", h.Backoff)
	h.Undo.check(s, n)
}

// Request says what to send through a connection.
type Request struct {
	Connection, Method, Path string
	Inputs, Query            map[string]model.Expression
	Body                     model.Expression
	Timeout                  model.Duration
}

const (
	// requestJobs begins the type of each job that is a request. The connection's id follows.
	requestJobs = "flowledger:http:"
	maxTimeout  = 10 * time.Minute
)

// RequestJob is the type of the jobs that are requests through a connection.
func RequestJob(connection string) string { return requestJobs + connection }

// ConnectionOf undoes RequestJob. It reports false for the type of a worker's job.
func ConnectionOf(jobType string) (string, bool) { return strings.CutPrefix(jobType, requestJobs) }

// expressionsUnder shows its expressions, with a prefix before each key.
func (r *Request) expressionsUnder(prefix string, visit visitor) {
	visit.named(prefix+"inputs", r.Inputs)
	visit.named(prefix+"query", r.Query)
	visit.optional(prefix+"body", r.Body)
}

func (r *Request) checkUnder(prefix string, s subject) {
	s.require(prefix+"connection", r.Connection != "", "the id of the connection to call")
	if r.Connection != "" {
		s.id(prefix+"connection", r.Connection)
	}
	oneOf(s, prefix+"method", r.Method, "GET", "POST", "PUT", "PATCH", "DELETE", "HEAD")
	if r.Body != "" && slices.Contains([]string{"GET", "HEAD"}, r.Method) {
		s.warn("bad_value", "many servers ignore the body of a %s; use %squery, or another method", r.Method, prefix)
	}
	s.duration(prefix+"timeout", r.Timeout)
	timeout, err := schedule.ParseDuration(r.Timeout)
	if err == nil && (timeout == 0 || timeout > maxTimeout) {
		s.fail("bad_duration", "%stimeout must be above zero and at most 10m; for longer work, wait for a message", prefix)
	}
	r.checkPath(prefix, s)
}
