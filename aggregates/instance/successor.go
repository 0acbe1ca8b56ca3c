package instance

import (
	"slices"
	"time"

	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// HandOver puts a successor in the place of someone who holds an item or is named by it. It works on a suspended
// instance too, and does nothing to an item that is no longer theirs. Only an admin may send it.
type HandOver struct {
	Item     events.ItemNumber
	From, To string
}

func (c HandOver) decide(d *decision) error {
	item := d.Item(c.Item)
	if item == nil || item.Status != api.ItemOpen || !item.names(c.From) {
		return nil
	}
	if d.isAmendment(item) && c.To != d.Starter {
		return d.starterOnly("hand over")
	}
	if _, err := d.mayAct(Caller{ID: c.To}, item, receive); err != nil {
		return err
	}
	d.record(&events.WorkItemsHandedOver{Items: []events.ItemNumber{c.Item}, From: c.From, To: c.To})
	return nil
}

func (i *Item) handOver(f *events.WorkItemsHandedOver, at time.Time, actor string) {
	if i.Assignee == f.From {
		i.Assignee = f.To
	}
	if place := slices.Index(i.Candidates.UserIDs, f.From); place >= 0 {
		users := slices.Clone(i.Candidates.UserIDs)
		users[place] = f.To
		i.Candidates.UserIDs = values.Union(nil, users)
	}
	i.Handovers = append(slices.Clip(i.Handovers), api.Forwarding{By: actor, From: f.From, To: f.To, At: at})
}

// passToSuccessor hands on the item that has just been opened for someone who left while they waited for their turn.
// If nobody can take it, it stays theirs, and so is stranded.
func (d *decision) passToSuccessor(user string) {
	successor, err := d.people.StandIn(user)
	if err == nil && successor != "" && successor != user {
		_ = HandOver{Item: d.lastItem, From: user, To: successor}.decide(d) // A refusal records nothing.
	}
}
