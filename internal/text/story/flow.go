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
			return t.say(phrase{"%s began to watch.", "%s开始监听。"}, t.node(f.Node)).minor()
		}
		return t.say(phrase{"It reached %s.", "流程到达%s。"}, t.node(f.Node)).minor()
	case *events.NodeLeft:
		return t.left(f.Step, f.Visit, f.Outcome, f.Exits)
	case *events.NodePassed:
		line := t.left(f.Step, f.Scope, f.Outcome, f.Exits)
		switch {
		case t.is(f.Node, model.Task):
			return t.say(phrase{"%s was skipped: there was nobody to ask. %s", "%s无人可处理，已跳过。%s"}, t.node(f.Node), line.Text)
		case t.is(f.Node, model.Error):
			return t.say(phrase{"%s caught the error. %s", "%s捕获了错误。%s"}, t.node(f.Node), line.Text)
		case len(f.Tokens) > 1 && line.Minor:
			return t.say(phrase{"%d branches met at %s.", "%d 个分支在%s汇合。"}, len(f.Tokens), t.node(f.Node))
		}
		return line
	case *events.NodesCancelled:
		return t.cancelled(f)
	case *events.TokensHalted:
		return t.say(phrase{"A loop that never waits was stopped.", "一个不会等待的循环已被中止。"}).minor()
	case *events.TokensRestored:
		return t.say(phrase{"What had followed from that step was undone.", "该步骤之后的进展已撤销。"}).minor()
	case *events.ScopeReopened:
		return t.say(phrase{"%s was opened again.", "%s已重新打开。"}, t.node(f.Node)).minor()
	case *events.EachBegan:
		if f.Total < 0 {
			return t.say(phrase{"%s repeats while its condition holds.", "%s在条件成立期间重复执行。"}, t.node(f.Node))
		}
		return t.say(phrase{"%s runs for each of %d.", "%s共执行 %d 次。"}, t.node(f.Node), f.Total)
	case *events.OutcomeGiven:
		return t.say(phrase{"The outcome is %s.", "结果为%s。"}, t.quote(string(f.Outcome)))
	case *events.VariablesSet:
		return t.say(phrase{"%s set %s.", "%s设置了 %s。"}, t.node(f.Node), t.values(f.Variables))
	case *events.Logged:
		return t.say(phrase{"%s logged %s.", "%s记录了%s。"}, t.node(f.Node), t.quote(f.Text))
	case *events.IncidentRaised:
		return t.say(phrase{"%s stopped with an incident: %s.", "%s出错停止：%s。"}, t.node(f.Node), f.Message)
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
		return t.say(phrase{"Steps that still waited were cancelled.", "仍在等待的步骤已取消。"}).minor()
	}
	return t.say(phrase{"Cut short: %s.", "已中止：%s。"}, t.and(steps))
}

// left says where a token went, and why if it could have gone elsewhere. Conditions saw the variables of scope.
func (t *teller) left(step events.Step, scope events.VisitID, outcome model.Outcome, exits []events.Exit) Line {
	chosen := t.choices[step.Node]
	delete(t.choices, step.Node)
	if len(exits) == 0 {
		return t.say(phrase{"A path ended at %s.", "一条路径在%s结束。"}, t.node(step.Node)).minor()
	}
	targets := make([]string, len(exits))
	for i, exit := range exits {
		targets[i] = t.node(exit.To)
	}
	from, to := t.node(step.Node), t.and(targets)
	reason := t.reason(step.Node, scope, outcome, exits)
	if chosen.route == exits[0].Line {
		reason = t.words(phrase{"%s chose that way", "%s 选择了这条路线"}, t.person(chosen.by))
	}
	switch {
	case reason != "":
		return t.say(phrase{"From %s it went to %s, because %s.", "流程从%s转到%s，因为 %s。"}, from, to, reason)
	case len(exits) > 1 && t.nodes[step.Node] != nil && t.nodes[step.Node].Split == model.Race:
		return t.say(phrase{"After %s it waited for the first of %s.", "%s之后等待%s中最先发生的一个。"}, from, to)
	case len(exits) > 1:
		return t.say(phrase{"From %s it went to %s side by side.", "流程从%s并行转到%s。"}, from, to)
	}
	return t.say(phrase{"From %s it went to %s.", "流程从%s转到%s。"}, from, to).minor()
}

func (t *teller) reason(from string, scope events.VisitID, outcome model.Outcome, exits []events.Exit) string {
	var reasons []string
	switch outcome {
	case "", model.Approve:
	case model.Reject:
		reasons = append(reasons, t.words(phrase{"it was rejected", "被驳回"}))
	case model.Timeout:
		reasons = append(reasons, t.words(phrase{"its time ran out", "已超时"}))
	default:
		reasons = append(reasons, t.words(phrase{"its outcome was %s", "结果为%s"}, t.quote(string(outcome))))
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
		reasons = append(reasons, t.words(phrase{"%s held%s", "%s 成立%s"}, t.and(held), t.read(held, scope)))
	} else if len(failed) > 0 {
		reasons = append(reasons, t.words(phrase{"%s did not hold%s", "%s 不成立%s"}, t.and(failed), t.read(failed, scope)))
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

// read gives the values of the variables that conditions name.
func (t *teller) read(conditions []string, scope events.VisitID) string {
	read := model.Variables{}
	for _, condition := range conditions {
		for _, name := range namePattern.FindAllString(condition, -1) {
			if value, ok := t.variable(name, scope); ok {
				read[name] = value
			}
		}
	}
	return t.optional(phrase{" (%s)", "（%s）"}, t.values(read))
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
