package graph

import (
	"cmp"
	"slices"

	"github.com/flowledger/flowledger/model"
)

// Undo is the job that takes a node's work back.
type Undo struct {
	// Job is its type, and Request is set if the server works it itself.
	Job      string
	Inputs   map[string]model.Expression
	Request  *Request
	Outputs  map[string]model.Expression
	Attempts int
	Backoff  model.Duration

	written *model.Undo
}

func readUndo(n *model.Node) *Undo {
	u := n.Undo
	if u == nil {
		return nil
	}
	undo := &Undo{
		Job: u.Job, Inputs: u.Inputs, Attempts: cmp.Or(u.Attempts, n.Attempts), Backoff: cmp.Or(u.Backoff, n.Backoff),
		written: u,
	}
	if u.Job == "" && n.Type == model.HTTP && hasRequestKeys(u) {
		undo.Request = &Request{
			Connection: cmp.Or(u.Connection, n.Connection), Method: u.Method, Path: u.Path, Inputs: u.Inputs,
			Query: u.Query, Body: u.Body, Timeout: u.Timeout,
		}
		undo.Job, undo.Outputs = RequestJob(undo.Request.Connection), u.Outputs
	}
	return undo
}

func hasRequestKeys(u *model.Undo) bool {
	return u.Connection != "" || u.Method != "" || u.Path != "" || len(u.Query) > 0 || u.Body != "" || u.Timeout != "" ||
		len(u.Outputs) > 0
}

// Undo is nil for a node whose work is not taken back.
func (n *Node) Undo() *Undo {
	switch spec := n.Spec.(type) {
	case *Service:
		return spec.Undo
	case *HTTP:
		return spec.Undo
	}
	return nil
}

// Undoes reports whether any node has an undo.
func (g *Graph) Undoes() bool { return g.undoes }

func (g *Graph) findUndo() {
	g.undoes = slices.ContainsFunc(g.Nodes, func(n *Node) bool { return n.Undo() != nil })
}

func (u *Undo) expressions(visit visitor) {
	switch {
	case u == nil:
	case u.Request != nil:
		u.Request.expressionsUnder("undo.", visit)
		visit.named("undo.outputs", u.Outputs)
	default:
		visit.named("undo.inputs", u.Inputs)
	}
}

func (u *Undo) check(s subject, n *Node) {
	if u == nil {
		return
	}
	s.notNegative("undo.attempts", u.written.Attempts)
	s.duration("undo.backoff", u.written.Backoff)
	_, reserved := ConnectionOf(u.written.Job)
	switch {
	case u.Request != nil:
		u.Request.checkUnder("undo.", s)
		if u.Request.Method == "" && u.Request.Body == "" {
			s.warn("bad_value", "its undo is a GET, which should change nothing; add undo.method")
		}
	case reserved:
		s.fail("bad_value", "types of job that begin with %q are the server's own; choose another", requestJobs)
	case hasRequestKeys(u.written) && n.Type == model.HTTP:
		s.fail("bad_value", "its undo has both a job and the keys of a request; keep one of the two")
	case hasRequestKeys(u.written):
		s.fail("bad_value", "only an http node can be undone by a request; give undo.job and undo.inputs instead")
	default:
		s.require("undo.job", u.Job != "", "the type of job that takes the work back")
	}
}
