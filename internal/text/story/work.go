package story

import (
	"cmp"
	"maps"
	"slices"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

func (t *teller) work(fact events.Fact) Line {
	switch f := fact.(type) {
	case *events.TaskBegan:
		return t.taskBegan(f)
	case *events.WorkItemOpened:
		if t.is(f.Node, model.Copy) {
			return t.say("A copy went to %s.", t.allOf(f.CC))
		}
		return t.say("%s went to %s%s%s.", t.task(*f), t.holders(*f), t.optional(", due %s", t.time(f.DueAt)),
			t.optional(", with a copy to %s", t.allOf(f.CC)))
	case *events.WorkItemClaimed:
		return t.say("%s claimed %s.", t.actor(), t.item(f.Item)).deed()
	case *events.WorkItemReleased:
		return t.say("%s left %s to the others again.", t.actor(), t.item(f.Item)).deed()
	case *events.WorkItemForwarded:
		return t.say("%s forwarded %s to %s.", t.actor(), t.item(f.Item), t.person(f.To)).with(f.Comment).deed()
	case *events.SignerAdded:
		return t.say("%s added %s as a signer of %s.", t.actor(), t.person(f.User), t.item(f.Item)).with(f.Comment).deed()
	case *events.WorkItemFinished:
		return t.finished(f).with(f.Comment)
	case *events.WorkItemReturned:
		to := t.node(f.To)
		if t.is(f.To, model.Start) {
			to = t.person(t.state.Starter)
		}
		return t.say("%s sent %s back from %s to %s.", t.actor(), t.request(), t.step(f.Item), to).
			with(f.Comment).as(Returned)
	case *events.WorkItemsClosed:
		if api.ItemStatus(f.Status) == api.ItemExpired {
			return t.say("Expired: %s.", t.openItems(f.Items)).minor()
		}
		return t.say("No longer needed: %s.", t.openItems(f.Items))
	case *events.WorkItemsReassigned:
		people := f.Candidates
		if f.Assignee != "" {
			people = events.People{UserIDs: []string{f.Assignee}}
		}
		return t.say("%s passed to %s.", t.openItems(f.Items), t.anyOf(people))
	case *events.WorkItemsOverdue:
		if to := t.anyOf(f.To); to != "" {
			return t.say("%s was escalated to %s.", t.openItems(f.Items), to)
		}
		return t.say("Overdue: %s.", t.openItems(f.Items))
	case *events.ChoicesMade:
		return t.chose(f)
	case *events.DeadlinePassed:
		result := map[model.DeadlineAction]string{
			model.ThenApprove: t.words(", so it counts as approved"),
			model.ThenReject:  t.words(", so it counts as rejected"),
			model.ThenExpire:  t.words(", so it timed out"),
		}[f.Then]
		return t.say("The deadline of %s passed%s.", t.node(f.Node), result)
	}
	return Line{}
}

func (t *teller) taskBegan(f *events.TaskBegan) Line {
	switch f.Mode {
	case model.Vote:
		return t.say("%s is a vote that passes with %d in favour.", t.node(f.Node), f.Quorum)
	case model.Sequence:
		return t.say("%s asks %s in turn.", t.node(f.Node), t.allOf(events.People{UserIDs: f.Queue}))
	default:
		return t.say("%s needs everyone's approval.", t.node(f.Node))
	}
}

func (t *teller) finished(f *events.WorkItemFinished) Line {
	switch {
	case t.is(f.Node, model.Start) && f.Outcome == model.Reject:
		return t.say("%s gave %s up.", t.actor(), t.request()).deed()
	case t.is(f.Node, model.Start):
		return t.say("%s sent %s in again%s.", t.actor(), t.request(), t.given(f.Variables)).deed()
	}
	inPlaceOf := ""
	if item := t.state.Item(f.Number); item != nil && item.Assignee != t.event.Actor {
		inPlaceOf = t.optional(" in place of %s", t.person(cmp.Or(item.Assignee, item.OnBehalfOf)))
	}
	if f.Outcome == model.Reject {
		return t.say("%s rejected %s%s%s.", t.actor(), t.item(f.Item), inPlaceOf, t.given(f.Variables)).as(Rejected)
	}
	if node := t.nodes[f.Node]; node != nil && node.NoReject {
		return t.say("%s completed %s%s%s.", t.actor(), t.item(f.Item), inPlaceOf, t.given(f.Variables)).deed()
	}
	return t.say("%s approved %s%s%s.", t.actor(), t.item(f.Item), inPlaceOf, t.given(f.Variables)).as(Approved)
}

func (t *teller) chose(f *events.ChoicesMade) Line {
	var choices []string
	for _, node := range slices.Sorted(maps.Keys(f.Executors)) {
		choices = append(choices, t.words("%s for %s", t.allOf(events.People{UserIDs: f.Executors[node]}), t.node(node)))
	}
	for _, node := range slices.Sorted(maps.Keys(f.Deadlines)) {
		choices = append(choices, t.words("a deadline of %s for %s", t.duration(f.Deadlines[node]), t.node(node)))
	}
	for _, node := range slices.Sorted(maps.Keys(f.Counts)) {
		choices = append(choices, t.words("%d to approve %s", f.Counts[node], t.node(node)))
	}
	if len(choices) == 0 {
		return t.say("%s chose the way on from %s.", t.actor(), t.node(f.Node)).minor()
	}
	return t.say("%s chose %s.", t.actor(), t.and(choices))
}

func (t *teller) is(id string, nodeType model.NodeType) bool {
	return t.nodes[id] != nil && t.nodes[id].Type == nodeType
}

// task prefers the name in the event, which outlives its version.
func (t *teller) task(opened events.WorkItemOpened) string {
	if t.is(opened.Node, model.Start) {
		return t.quote(t.words("step|Amending"))
	}
	if opened.Name != "" {
		return t.quote(opened.Name)
	}
	return t.node(opened.Node)
}

func (t *teller) item(item events.Item) string { return t.within(t.step(item)) }

func (t *teller) step(item events.Item) string {
	if known := t.state.Item(item.Number); known != nil {
		return t.task(known.WorkItemOpened)
	}
	return t.node(item.Node)
}

func (t *teller) holders(item events.WorkItemOpened) string {
	if item.Assignee != "" {
		return t.person(item.Assignee)
	}
	return cmp.Or(t.anyOf(item.Candidates), t.words("the admins"))
}

func (t *teller) openItems(numbers []events.ItemNumber) string {
	var items []string
	for _, number := range numbers {
		if item := t.state.Item(number); item != nil {
			items = append(items, t.words("item|%s for %s", t.task(item.WorkItemOpened), t.holders(item.WorkItemOpened)))
		}
	}
	return t.and(items)
}
