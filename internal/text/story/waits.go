package story

import (
	"cmp"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

func (t *teller) waits(fact events.Fact) Line {
	switch f := fact.(type) {
	case *events.TimerSet:
		line := t.say(phrase{"%s waits until %s.", "%s等待至 %s。"}, t.node(f.Node), t.time(f.Due))
		line.Minor = t.watches(f.Visit) || !t.is(f.Node, model.Timer)
		return line
	case *events.TimerFired:
		return t.say(phrase{"The time of %s came.", "%s的时间已到。"}, t.node(f.Node))

	case *events.JobOffered:
		return t.say(phrase{"%s offered workers a job of the type %s%s.", "%s发出了类型为%s的作业%s。"}, t.node(f.Node),
			t.quote(f.Type), t.given(f.Inputs))
	case *events.JobActivated:
		return t.say(phrase{"%s took the job of %s until %s.", "%s 领取了%s的作业，租约至 %s。"}, cmp.Or(f.Worker, t.actor()),
			t.node(f.Node), t.time(f.Until)).minor()
	case *events.JobCompleted:
		return t.say(phrase{"%s did the job of %s%s.", "%s 完成了%s的作业%s。"}, t.actor(), t.node(f.Node), t.given(f.Variables))
	case *events.JobFailed:
		if f.Error != "" {
			return t.say(phrase{"The job of %s threw the error %s.", "%s的作业抛出了错误%s。"}, t.node(f.Node),
				t.quote(f.Error)).with(f.Message)
		}
		return t.say(phrase{"The job of %s failed%s.", "%s的作业失败%s。"}, t.node(f.Node),
			t.optional(phrase{", and is offered again from %s", "，将于 %s 重试"}, t.time(f.RetryAt))).with(f.Message)

	case *events.MessageAwaited:
		line := t.say(phrase{"%s waits for the message %s.", "%s等待消息%s。"}, t.node(f.Node), t.quote(f.Name))
		line.Minor = t.watches(f.Visit)
		return line
	case *events.MessageReceived:
		if len(f.Visits) == 0 {
			return t.say(phrase{"The message %s came early and was kept%s.", "消息%s提前到达，已保留%s。"}, t.quote(f.Name),
				t.given(f.Variables))
		}
		return t.say(phrase{"The message %s came%s.", "收到消息%s%s。"}, t.quote(f.Name), t.given(f.Variables))
	case *events.KeptMessageUsed:
		return t.say(phrase{"%s used the message %s that had been kept.", "%s使用了先前保留的消息%s。"}, t.node(f.Node), t.quote(f.Name))
	case *events.MessageSent:
		return t.say(phrase{"%s sent the message %s%s.", "%s发送了消息%s%s。"}, t.node(f.Node), t.quote(f.Name),
			t.given(f.Variables))
	case *events.EscalationRaised:
		return t.say(phrase{"%s raised the escalation %s.", "%s发出了升级%s。"}, t.node(f.Node), t.quote(f.Code))
	case *events.DeliveryConfirmed:
		return t.say(phrase{"What %s sent was passed on.", "%s发出的内容已送达。"}, t.node(f.Node)).minor()

	case *events.ChildCalled:
		return t.say(phrase{"%s called %s as the instance %s%s.", "%s调用了子流程 %s，实例为 %s%s。"}, t.node(f.Node), f.DefinitionID,
			f.ChildID, t.given(f.Variables))
	case *events.ChildEnded:
		if api.Status(f.Status) == api.StatusRejected {
			return t.say(phrase{"The instance that %s called was rejected.", "%s调用的子流程被驳回。"}, t.node(f.Node))
		}
		return t.say(phrase{"The instance that %s called was completed.", "%s调用的子流程已完成。"}, t.node(f.Node))
	case *events.ChildThrew:
		return t.say(phrase{"The instance that %s called raised %s.", "%s调用的子流程抛出了%s。"}, t.node(f.Node), t.quote(f.Code))
	case *events.CallFailed:
		return t.say(phrase{"The call of %s failed: %s.", "%s调用失败：%s。"}, t.node(f.Node), f.Message).minor()
	}
	return Line{}
}

// watches reports whether a visit only stands by, attached to another or listening.
func (t *teller) watches(id events.VisitID) bool {
	visit := t.state.Visit(id)
	return visit != nil && visit.Watch > 0
}
