package story

import (
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/text/retell"
)

// erasure tells of what was erased, and of what keeps things from it.
func (t *teller) erasure(fact events.Fact) Line {
	var line Line
	switch f := fact.(type) {
	case *events.Erased:
		return t.say("%s did something here. What it was has been erased.", t.actor())
	case *events.InstanceErased:
		line = t.say("%s erased the request.", t.actor())
	case *events.UserErased:
		line = t.say("%s erased the personal data of %s.", t.actor(), t.id())
	case *events.DataErased:
		line = t.say("Data that told of an erased request or person was erased too.").minor()
	case *events.HoldPlaced:
		line = t.say("%s placed a legal hold on a request.", t.actor())
		line.Comment = f.Reason
	case *events.HoldLifted:
		return t.say("%s lifted a legal hold.", t.actor())
	case *events.RetentionSet:
		if f.After == "" {
			return t.say("%s had the requests of %s kept for good.", t.actor(), t.quote(t.nameOf(retell.Workflow, t.id())))
		}
		return t.say("%s had the requests of %s erased %s after they end.", t.actor(),
			t.quote(t.nameOf(retell.Workflow, t.id())), t.nameOf(retell.Duration, string(f.After)))
	}
	if erasure, is := fact.(events.Erasure); is {
		line.Comment = erasure.Why()
	}
	return line
}
