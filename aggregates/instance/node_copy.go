package instance

import (
	"fmt"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/events"
)

// beginCopy makes an item that is closed as it opens, so that lists and mail know one kind of copy.
func (d *decision) beginCopy(id events.VisitID, node *graph.Node, copied *graph.CopyTo) error {
	people, err := d.resolve(copied.CC, id, node.ID, false)
	if err != nil {
		return fmt.Errorf("cc: %w", err)
	}
	if !isNobody(people) {
		item := events.WorkItemOpened{
			Item: events.Item{Node: node.ID}, Visit: id, Name: node.Name, Candidates: people, CC: people,
		}
		if err := d.room(1, 2*itemBytes(item, people)); err != nil {
			return err
		}
		d.openItem(item)
		skip := events.Skip{Item: d.lastItem, Reason: events.ReasonCopy}
		d.record(&events.WorkItemsSkipped{Step: d.step(id), Skips: []events.Skip{skip}})
	}
	d.leave(id, "")
	return nil
}
