package story

import (
	"cmp"

	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/events"
)

func (t *teller) reminders(fact events.Fact) Line {
	switch f := fact.(type) {
	case *events.ReminderSet:
		if f.Due.IsZero() {
			return t.say("%s sends no more reminders.", t.node(f.Node)).minor()
		}
		return t.say("%s sends a reminder at %s.", t.node(f.Node), t.time(f.Due)).minor()
	case *events.ReminderAsked:
		who := t.person(f.By)
		if f.By == t.event.Actor {
			who = t.actor()
		}
		return t.say("%s sent a reminder about %s.", who, t.request()).deed()
	case *events.WorkItemsReminded:
		return t.say("A reminder went to %s.", t.holdersOf(f.Items))
	}
	return Line{}
}

// holdersOf names, once each, those who may act on some items.
func (t *teller) holdersOf(numbers []events.ItemNumber) string {
	var people events.People
	for _, number := range numbers {
		if item := t.state.Item(number); item != nil {
			people.UserIDs = values.Union(people.UserIDs, item.Holders().UserIDs)
			people.GroupIDs = values.Union(people.GroupIDs, item.Holders().GroupIDs)
		}
	}
	return cmp.Or(t.allOf(people), t.words("the admins"))
}
