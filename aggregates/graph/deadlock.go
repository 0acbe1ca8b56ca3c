package graph

import (
	"fmt"
	"slices"

	"github.com/flowledger/flowledger/model"
)

// The deadlock check explores each body on its own, the innermost first, and
// stands a summary in for each scope. Wherever it simplifies, it allows more
// runs than the engine does, never fewer, so a model that can finish is never refused.

// Work is counted in tokens copied and links followed.
const (
	searchBudget = 8_000_000
	// recheckBudget is for the searches of every order, which grow exponentially.
	recheckBudget = 2_000_000
)

// summary is what a body does, seen from outside.
type summary struct {
	outcomes []model.Outcome
	// throws holds the codes of the errors that can leave it.
	throws []string
	// mayHang says that some run gets stuck, and doomed that every run does.
	mayHang, doomed bool
}

type deadlocks struct {
	*validator
	summaries       []summary // by the scope's Index
	budget, recheck int
	problems        []model.Problem
	// rank and inert are the nets' scratch space, by Index.
	rank  []int
	inert []bool
}

func newDeadlocks(v *validator) *deadlocks {
	count := len(v.g.Nodes)
	return &deadlocks{
		validator: v, budget: searchBudget, recheck: recheckBudget,
		summaries: make([]summary, count), rank: make([]int, count), inert: make([]bool, count),
	}
}

func (v *validator) checkDeadlocks() {
	d := newDeadlocks(v)
	for _, n := range slices.Backward(v.g.Nodes) {
		if n.Body != nil {
			d.summaries[n.Index] = d.explore(n.Body, []*Node{n.Body.Start})
		}
	}
	inner := len(d.problems)
	doomed := d.explore(v.g.Top, v.g.entries()).doomed
	for i, problem := range d.problems {
		if problem.Code == "deadlock" {
			// The scopes' deadlocks take the blame only if the top level has none of its own.
			if doomed && (i >= inner || inner == len(d.problems)) {
				problem.Severity = model.SeverityError
				problem.Message += ". No run can finish"
			} else {
				problem.Message += ". Some runs get stuck there"
			}
		}
		v.add(problem)
	}
}

func (d *deadlocks) explore(body *Body, entries []*Node) summary {
	result := d.summarize(body)
	net := d.newNet(body, entries)
	if !net.canBlock() {
		return result
	}
	found := d.searchAsNeeded(net)
	for _, stuck := range found.stuck {
		d.report(stuck)
	}
	if found.exhausted && len(found.stuck) == 0 {
		d.problems = append(d.problems, d.atNode(body.Start.written).problem(model.SeverityWarning, "deadlock_unchecked",
			"what follows has too many states to check for deadlocks; "+
				"check its joins yourself, or move parallel parts into scopes"))
	}
	result.mayHang, result.doomed = found.mayHang, found.doomed
	return result
}

// searchAsNeeded tries every order only where one order may mislead.
func (d *deadlocks) searchAsNeeded(net *net) finding {
	found := search(net, false, &d.budget)
	if found.doomed && net.orderMatters || net.hasFirstJoin && len(found.stuck) == 0 {
		thorough := search(net, true, &d.recheck)
		found.doomed = found.doomed && thorough.doomed
		if len(found.stuck) == 0 {
			found.stuck = thorough.stuck
		}
	}
	found.doomed = found.doomed && !net.inexact
	return found
}

func (d *deadlocks) summarize(body *Body) summary {
	var s summary
	for _, n := range body.Nodes {
		switch end, isEnd := n.Spec.(*End); {
		case isEnd && end.Error != "":
			s.throws = append(s.throws, end.Error)
		case isEnd:
			s.outcomes = append(s.outcomes, normal(end.Outcome))
		case !n.goesOn() || n.waitsForChild():
			s.outcomes = append(s.outcomes, "")
		}
		if n.Body != nil {
			s.throws = append(s.throws, d.uncaught(n)...)
			if slices.ContainsFunc(d.summaries[n.Index].outcomes, func(o model.Outcome) bool { return !n.hasLine(o) }) {
				s.outcomes = append(s.outcomes, "")
			}
		}
	}
	slices.Sort(s.outcomes)
	s.outcomes = slices.Compact(s.outcomes)
	return s
}

// uncaught gives the errors that leave a scope and pass its attached nodes.
func (d *deadlocks) uncaught(scope *Node) []string {
	return slices.DeleteFunc(slices.Clone(d.summaries[scope.Index].throws), func(code string) bool {
		return slices.ContainsFunc(scope.Attached, func(n *Node) bool {
			catcher, isError := n.Spec.(*Error)
			return isError && catcher.catches(code)
		})
	})
}

func (d *deadlocks) report(stuck stuckRun) {
	cure := `make it an "or" join, or the split before it an "and" split`
	if stuck.join.Join == model.Or {
		cure = `it and another join wait for each other, so make one of them an "xor" join`
	}
	problem := d.atNode(stuck.join.written).problem(model.SeverityWarning, "deadlock",
		fmt.Sprintf("its %q join waits for a token from %.130q that never comes; %s", stuck.join.Join,
			stuck.missing.From.ID, cure))
	for scope := stuck.join.Parent; scope != nil; scope = scope.Parent {
		problem.Trace = append(problem.Trace, scope.ID)
	}
	slices.Reverse(problem.Trace)
	problem.Trace = append(problem.Trace, stuck.trace...)
	d.problems = append(d.problems, problem)
}
