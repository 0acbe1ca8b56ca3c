package story

import (
	"regexp"
	"slices"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

func (t *teller) flow(fact events.Fact) Line {
	switch f := fact.(type) {
	case *events.NodeEntered:
		if f.Watch > 0 {
			return t.say("%s began to watch.", t.node(f.Node)).minor()
		}
		return t.say("It reached %s.", t.node(f.Node)).minor()
	case *events.NodeLeft:
		return t.left(f.Step, f.Visit, f.Outcome, f.Exits)
	case *events.NodePassed:
		line := t.left(f.Step, f.Scope, f.Outcome, f.Exits)
		switch {
		case t.is(f.Node, model.Task):
			return t.say("%s was skipped: there was nobody to ask. %s", t.node(f.Node), line.Text)
		case t.is(f.Node, model.Error):
			return t.say("%s caught the error. %s", t.node(f.Node), line.Text)
		case len(f.Tokens) > 1 && line.Minor:
			return t.say("%d branches met at %s.", len(f.Tokens), t.node(f.Node))
		}
		return line
	case *events.NodesCancelled:
		return t.cancelled(f)
	case *events.TokensHalted:
		return t.say("A loop that never waits was stopped.").minor()
	case *events.TokensRestored:
		return t.say("What had followed from that step was undone.").minor()
	case *events.ScopeReopened:
		return t.say("%s was opened again.", t.node(f.Node)).minor()
	case *events.EachBegan:
		if f.Total < 0 {
			return t.say("%s repeats while its condition holds.", t.node(f.Node))
		}
		return t.say("%s runs for each of %d.", t.node(f.Node), f.Total)
	case *events.OutcomeGiven:
		return t.say("The outcome is %s.", t.quote(string(f.Outcome)))
	case *events.VariablesSet:
		return t.say("node|%s set %s.", t.node(f.Node), t.values(f.Variables))
	case *events.Logged:
		return t.say("%s logged %s.", t.node(f.Node), t.quote(f.Text))
	case *events.IncidentRaised:
		return t.say("%s was stopped by a problem.", t.node(f.Node)).with(t.retell(f.Message))
	}
	return Line{}
}

func (t *teller) cancelled(f *events.NodesCancelled) Line {
	var steps []string
	for _, id := range f.Visits {
		// A task's end is told with its items, and a watcher that never fired is no news.
		if visit := t.state.Visit(id); visit != nil && visit.Watch == 0 && !t.is(visit.Node, model.Task) {
			steps = append(steps, t.node(visit.Node))
		}
	}
	if len(steps) == 0 {
		return t.say("Steps that still waited were cancelled.").minor()
	}
	return t.say("Cut short: %s.", t.and(steps))
}

// left says where a token went, and why if it could have gone elsewhere. Conditions saw the variables of scope.
func (t *teller) left(step events.Step, scope events.VisitID, outcome model.Outcome, exits []events.Exit) Line {
	chosen := t.choices[step.Node]
	if len(exits) == 0 {
		return t.say("A path ended at %s.", t.node(step.Node)).minor()
	}
	targets := make([]string, len(exits))
	for i, exit := range exits {
		targets[i] = t.node(exit.To)
	}
	from, to := t.node(step.Node), t.and(targets)
	reason := t.reason(step.Node, scope, outcome, exits)
	if chosen.by != "" && chosen.route == exits[0].Line {
		reason = t.words("%s chose that way", t.person(chosen.by))
	}
	switch {
	case reason != "":
		return t.say("From %s it went to %s, because %s.", from, to, reason)
	case len(exits) > 1 && t.nodes[step.Node] != nil && t.nodes[step.Node].Split == model.Race:
		return t.say("After %s it waited for the first of %s.", from, to)
	case len(exits) > 1:
		return t.say("From %s it went to %s side by side.", from, to)
	}
	return t.say("From %s it went to %s.", from, to).minor()
}

func (t *teller) reason(from string, scope events.VisitID, outcome model.Outcome, exits []events.Exit) string {
	var reasons []string
	switch outcome {
	case "", model.Approve:
	case model.Reject:
		reasons = append(reasons, t.words("it was rejected"))
	case model.Timeout:
		reasons = append(reasons, t.words("its time ran out"))
	default:
		reasons = append(reasons, t.words("its outcome was %s", t.quote(string(outcome))))
	}
	if node := t.nodes[from]; node == nil || node.Split == model.And || node.Split == model.Race {
		return t.and(reasons)
	}
	var held, failed []string
	for _, line := range t.outgoing[from] {
		if line.Default || normal(line.On) != normal(outcome) {
			continue
		}
		taken := slices.ContainsFunc(exits, func(exit events.Exit) bool { return exit.Line == line.ID })
		switch {
		case line.Condition == "":
		case taken:
			held = append(held, string(line.Condition))
		default:
			failed = append(failed, string(line.Condition))
		}
		if taken && t.nodes[from].Split != model.Or {
			break // The lines after it were not tried.
		}
	}
	if len(held) > 0 {
		reasons = append(reasons, t.words("%s held%s", t.conditions(held), t.read(held, scope)))
	} else if len(failed) > 0 {
		reasons = append(reasons, t.words("%s did not hold%s", t.conditions(failed), t.read(failed, scope)))
	}
	return t.and(reasons)
}

func normal(outcome model.Outcome) model.Outcome {
	if outcome == model.Approve {
		return ""
	}
	return outcome
}

// namePattern finds the names in an expression. It also takes strings and members, so as to pass over them.
var namePattern = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\.?[\pL_$][\pL\pN_$]*`)

// conditions writes them with the fields' labels for their names.
func (t *teller) conditions(all []string) string {
	labelled := make([]string, len(all))
	for i, condition := range all {
		labelled[i] = namePattern.ReplaceAllStringFunc(condition, t.label)
	}
	return t.and(labelled)
}

// read gives the values of the variables that conditions name.
func (t *teller) read(conditions []string, scope events.VisitID) string {
	if t.alone != nil {
		return ""
	}
	read := model.Variables{}
	for _, condition := range conditions {
		for _, name := range namePattern.FindAllString(condition, -1) {
			if value, ok := t.variable(name, scope); ok {
				read[name] = value
			}
		}
	}
	return t.optional(" (%s)", t.values(read))
}

func (t *teller) variable(name string, scope events.VisitID) (any, bool) {
	for visit := t.state.Visit(scope); visit != nil; visit = t.state.Visit(visit.Scope) {
		if value, ok := visit.Locals[name]; ok {
			return value, true
		}
	}
	value, ok := t.state.Values[name]
	return value, ok
}
