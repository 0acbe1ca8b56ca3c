package graph

import "github.com/flowledger/flowledger/model"

// Unsupported stands for an imported element that cannot run. That is its one problem, so it may be and have anything.
type Unsupported struct {
	defaults
	Reason string
}

var unsupportedType = nodeType{
	keys:    "reason",
	read:    func(n *model.Node) Spec { return &Unsupported{Reason: n.Reason} },
	repeats: true,
	watches: true,
	setsOff: allWatchers,
}

func (u *Unsupported) check(s subject, _ *Node) {
	reason := u.Reason
	if reason == "" {
		reason = "it cannot run; replace it with a node of another type"
	}
	s.misshape("unsupported", "%s", reason)
}

func (*Unsupported) gives(*Node, model.Outcome) bool { return true }
