// Package notice turns events into what the world outside is told. A notice is a function of its stream up to its
// append, so nothing stores one: it can be made again at any time.
package notice

import (
	"slices"
	"strconv"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// Notice is what a webhook is sent, with what lies behind it. Nobody may change one.
type Notice struct {
	api.Notice
	// Key tells it from every other notice, in any log.
	Key string
	// Position and Fact are those of its event.
	Position events.Position
	Fact     events.Fact
	// Item is the work item as the event left it, in a notice about one.
	Item *instance.Item
	// Skipped means that the item was approved as it opened, and nobody was asked.
	Skipped bool
}

// statusDeleted ends an instance that was deleted while it ran.
const statusDeleted = "deleted"

// TypesOf gives the types of notice that may follow from a fact.
func TypesOf(fact events.Fact) []api.NoticeType {
	switch f := fact.(type) {
	case *events.InstanceStarted:
		return []api.NoticeType{api.NoticeInstanceStarted}
	case *events.InstanceCompleted, *events.InstanceRejected, *events.InstanceCancelled, *events.InstanceDeleted:
		return []api.NoticeType{api.NoticeInstanceEnded}
	case *events.CommentAdded:
		return []api.NoticeType{api.NoticeInstanceCommented}
	case *events.WorkItemOpened:
		return []api.NoticeType{api.NoticeItemOpened}
	case *events.WorkItemForwarded, *events.WorkItemsHandedOver, *events.WorkItemsReassigned,
		*events.WorkItemClaimed, *events.WorkItemReleased:
		return []api.NoticeType{api.NoticeItemReassigned}
	case *events.WorkItemsReminded:
		return []api.NoticeType{api.NoticeItemReminded}
	case *events.WorkItemsOverdue:
		if len(f.To.UserIDs)+len(f.To.GroupIDs) > 0 {
			return []api.NoticeType{api.NoticeItemOverdue, api.NoticeItemReassigned}
		}
		return []api.NoticeType{api.NoticeItemOverdue}
	case *events.WorkItemFinished, *events.WorkItemReturned, *events.WorkItemsClosed:
		return []api.NoticeType{api.NoticeItemClosed}
	case *events.IncidentRaised:
		return []api.NoticeType{api.NoticeIncidentRaised}
	case *events.Published:
		return []api.NoticeType{api.NoticeDefinitionPublished}
	}
	return nil
}

// ofDefinition gives the notices of one append to a definition.
func ofDefinition(appended []events.Event) []*Notice {
	var notices []*Notice
	for i := range appended {
		published, is := appended[i].Fact.(*events.Published)
		if is {
			n := newNotice(&appended[i], api.NoticeDefinitionPublished, 0)
			_, _, n.Data.DefinitionID = appended[i].Stream.Parts()
			n.Data.Version = published.Version
			notices = append(notices, n)
		}
	}
	return notices
}

// ofInstance applies one append to an instance, and gives its notices.
func ofInstance(state *instance.State, appended []events.Event) []*Notice {
	var notices []*Notice
	for i := range appended {
		e := &appended[i]
		wasRunning := state.Phase == api.StatusRunning
		if state.Apply(e.Fact, e.At, e.Actor) != nil {
			continue // The subscriber "unreadable", or the index in the server's log, tells an admin of it.
		}
		if _, importing := state.Backdating(); importing {
			continue // It is old news.
		}
		if _, deletes := e.Fact.(*events.InstanceDeleted); deletes && !wasRunning {
			continue
		}
		for _, kind := range TypesOf(e.Fact) {
			notices = append(notices, ofEvent(state, e, kind)...)
		}
		if skipped, is := e.Fact.(*events.WorkItemsSkipped); is {
			markSkipped(notices, skipped.Changes())
		}
	}
	if state.Erased {
		return nil
	}
	// The append is one step to its readers, so each notice has the key that the instance is left with.
	for _, n := range notices {
		n.Data.InstanceID, n.Data.DefinitionID, n.Data.Version = state.ID, state.DefinitionID, state.Version
		n.Data.BusinessKey, n.Data.Starter = state.BusinessKey, state.Starter
	}
	return notices
}

func markSkipped(notices []*Notice, sorted []events.ItemNumber) {
	for _, n := range notices {
		if n.Item != nil && !n.Skipped {
			_, n.Skipped = slices.BinarySearch(sorted, n.Item.Number)
		}
	}
}

func ofEvent(state *instance.State, e *events.Event, kind api.NoticeType) []*Notice {
	switch f := e.Fact.(type) {
	case *events.WorkItemsReminded:
		notices := ofItems(state, e, kind, f.Items)
		for _, n := range notices {
			n.Data.Actor = f.By
		}
		return notices
	case events.ItemChange:
		return ofItems(state, e, kind, f.Changes())
	}
	n := newNotice(e, kind, 0)
	n.Data.Status = string(state.Status())
	switch f := e.Fact.(type) {
	case *events.InstanceCompleted:
		n.Data.Outcome = state.Outcome
	case *events.InstanceRejected:
		n.Data.Outcome, n.Data.Node = model.Reject, f.Node
	case *events.InstanceDeleted:
		n.Data.Status = statusDeleted
	case *events.IncidentRaised:
		n.Data.Node = f.Node
		n.Data.Status = string(instance.StatusOf(state.Phase, state.Suspended, true))
	}
	return []*Notice{n}
}

func ofItems(state *instance.State, e *events.Event, kind api.NoticeType, numbers []events.ItemNumber) []*Notice {
	var notices []*Notice
	for _, number := range numbers {
		item := state.Item(number)
		if item == nil {
			continue
		}
		n, holders := newNotice(e, kind, number), item.Holders()
		n.Item = new(*item)
		n.Data.WorkItemID, n.Data.Node = instance.PartID(state.ID, number), item.Node
		n.Data.Status, n.Data.Outcome = string(item.Status), item.Outcome
		n.Data.UserIDs, n.Data.GroupIDs = without(holders.UserIDs, item.Excluded), holders.GroupIDs
		notices = append(notices, n)
	}
	return notices
}

func without(users []string, excluded string) []string {
	if !slices.Contains(users, excluded) {
		return users
	}
	return slices.DeleteFunc(slices.Clone(users), func(user string) bool { return user == excluded })
}

func newNotice(e *events.Event, kind api.NoticeType, item events.ItemNumber) *Notice {
	n := &Notice{
		Notice: api.Notice{Type: kind, Timestamp: e.At}, Position: e.Position, Fact: e.Fact,
		Key: e.ID.String() + "/" + string(kind) + "/" + strconv.Itoa(int(item)),
	}
	if e.Actor != instance.SystemActor {
		n.Data.Actor = e.Actor
	}
	return n
}
