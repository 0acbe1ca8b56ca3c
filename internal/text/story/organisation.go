package story

import (
	"github.com/flowledger/flowledger/events"
)

func (t *teller) organisation(fact events.Fact) Line {
	switch f := fact.(type) {
	case *events.OrganisationConsulted:
		return t.say("The organisation was looked up.").minor()
	case *events.DelegateActed:
		return t.say("%s acts on %s as the delegate of %s.", t.actor(), t.item(f.Item), t.person(f.For))
	case *events.WorkItemsHandedOver:
		return t.say("%s handed %s over to %s.", t.actor(), t.within(t.openItemsOf(f.Items, f.From)), t.person(f.To)).deed()
	case *events.WorkItemsSkipped:
		if len(f.Skips) == 1 && f.Skips[0].Reason == events.ReasonCopy {
			return t.say("%s needs no answer.", t.node(f.Node)).minor()
		}
		var parts []string
		for _, skip := range f.Skips {
			if skip.Reason == events.ReasonStarter {
				parts = append(parts, t.words("%s, who made the request", t.person(skip.User)))
			} else {
				parts = append(parts, t.words("%s, who had approved already", t.person(skip.User)))
			}
		}
		return t.say("%s counts as approved by %s.", t.node(f.Node), t.and(parts))
	case *events.PeopleAdjusted:
		var parts []string
		for _, adjustment := range f.Adjustments {
			parts = append(parts, t.adjustment(adjustment))
		}
		return t.say("%s did not ask %s.", t.node(f.Node), t.and(parts))
	}
	return Line{}
}

func (t *teller) openItemsOf(numbers []events.ItemNumber, user string) string {
	var tasks []string
	for _, number := range numbers {
		if item := t.state.Item(number); item != nil {
			tasks = append(tasks, t.task(item.WorkItemOpened))
		}
	}
	return t.words("item|%s for %s", t.and(tasks), t.person(user))
}

func (t *teller) adjustment(a events.Adjustment) string {
	who := t.words("%s, who has decided on this request before", t.person(a.User))
	switch a.Reason {
	case events.ReasonStarter:
		who = t.words("%s, who made the request", t.person(a.User))
	case events.ReasonDisabled:
		who = t.words("%s, who is disabled", t.person(a.User))
	}
	return who + t.optional(" (%s stands in)", t.person(a.To))
}
