package graph

import "github.com/flowledger/flowledger/model"

// Service offers a job to workers.
type Service struct {
	defaults
	Job      string
	Inputs   map[string]model.Expression
	Attempts int
	Backoff  model.Duration
	Undo     *Undo
}

var serviceType = nodeType{
	keys: "job inputs attempts backoff undo",
	read: func(n *model.Node) Spec {
		return &Service{Job: n.Job, Inputs: n.Inputs, Attempts: n.Attempts, Backoff: n.Backoff, Undo: readUndo(n)}
	},
	repeats: true,
	setsOff: []model.NodeType{model.Timer, model.Message, model.Condition, model.Error},
}

func (v *Service) expressions(visit visitor) {
	visit.named("inputs", v.Inputs)
	v.Undo.expressions(visit)
}

func (v *Service) check(s subject, n *Node) {
	s.require("job", v.Job != "", "the type of job that workers ask for")
	if _, reserved := ConnectionOf(v.Job); reserved {
		s.fail("bad_value", "types of job that begin with %q are the server's own; choose another", requestJobs)
	}
	s.notNegative("attempts", v.Attempts)
	s.duration("backoff", v.Backoff)
	v.Undo.check(s, n)
}
