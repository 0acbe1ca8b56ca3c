package story

import (
	"cmp"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/text/retell"
	"github.com/flowledger/flowledger/model"
)

func (t *teller) waits(fact events.Fact) Line {
	switch f := fact.(type) {
	case *events.TimerSet:
		line := t.say("%s waits until %s.", t.node(f.Node), t.time(f.Due))
		line.Minor = t.watches(f.Visit) || !t.is(f.Node, model.Timer)
		return line
	case *events.TimerFired:
		return t.say("The time of %s came.", t.node(f.Node))
	case *events.ConditionMet:
		return t.say("What %s waited for has come about.", t.node(f.Node))

	case *events.JobOffered:
		return t.say("%s offered workers a job of the type %s%s.", t.node(f.Node), t.quote(f.Type), t.given(f.Inputs))
	case *events.JobActivated:
		return t.say("%s took the job of %s until %s.", cmp.Or(f.Worker, t.actor()),
			t.node(f.Node), t.time(f.Until)).minor()
	case *events.JobCompleted:
		return t.say("%s did the job of %s%s.", t.actor(), t.within(t.node(f.Node)), t.given(f.Variables)).deed()
	case *events.JobFailed:
		if f.Error != "" {
			return t.say("The job of %s threw the error %s.", t.node(f.Node), t.quote(f.Error)).with(t.retell(f.Message))
		}
		return t.say("The job of %s failed%s.", t.node(f.Node),
			t.optional(", and is offered again from %s", t.time(f.RetryAt))).with(t.retell(f.Message))

	case *events.MessageAwaited:
		line := t.say("%s waits for the message %s.", t.node(f.Node), t.quote(f.Name))
		line.Minor = t.watches(f.Visit)
		return line
	case *events.MessageReceived:
		if len(f.Visits) == 0 {
			return t.say("The message %s came early and was kept%s.", t.quote(f.Name), t.given(f.Variables))
		}
		return t.say("The message %s came%s.", t.quote(f.Name), t.given(f.Variables))
	case *events.KeptMessageUsed:
		return t.say("%s used the message %s that had been kept.", t.node(f.Node), t.quote(f.Name))
	case *events.MessageSent:
		return t.say("%s sent the message %s%s.", t.node(f.Node), t.quote(f.Name), t.given(f.Variables))
	case *events.EscalationRaised:
		return t.say("%s raised the escalation %s.", t.node(f.Node), t.quote(f.Code))
	case *events.DeliveryConfirmed:
		return t.say("What %s sent was passed on.", t.node(f.Node)).minor()

	case *events.ChildCalled:
		return t.say("%s called the workflow %s%s.", t.node(f.Node), t.quote(t.nameOf(retell.Workflow, f.DefinitionID)),
			t.given(f.Variables))
	case *events.ChildEnded:
		if api.Status(f.Status) == api.StatusRejected {
			return t.say("The request that %s called was rejected.", t.node(f.Node))
		}
		return t.say("The request that %s called was completed.", t.node(f.Node))
	case *events.ChildThrew:
		return t.say("The request that %s called raised %s.", t.node(f.Node), t.quote(f.Code))
	case *events.CallFailed:
		return t.say("The call of %s failed.", t.node(f.Node)).with(t.retell(f.Message)).minor()
	}
	return Line{}
}

// watches reports whether a visit only stands by, attached to another or listening.
func (t *teller) watches(id events.VisitID) bool {
	visit := t.state.Visit(id)
	return visit != nil && visit.Watch > 0
}
