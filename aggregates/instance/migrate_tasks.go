package instance

import (
	"errors"
	"reflect"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// reassignTasks gives each open task that was mapped to another the people of that one.
func (m *migration) reassignTasks(old *graph.Graph, before []Visit) error {
	d := m.decision
	for _, v := range before {
		was := old.Node(v.Node).Task()
		if was == nil || m.rename(v.Node) == v.Node || d.Visit(v.Visit) == nil || samePeople(was, d.node(v.Visit).Task()) {
			continue
		}
		node := m.rename(v.Node)
		err := d.reassign(v.Visit, was)
		if errors.Is(err, errPause) {
			return api.TooLarge.Errorf("too many items would move to %q at once; migrate when fewer are open", node)
		}
		if err != nil {
			refusal := api.UnmappedNodes.Errorf("the items of %q cannot move to %q: %v", v.Node, node, err)
			refusal.Nodes = []string{v.Node}
			return refusal
		}
	}
	return nil
}

// samePeople reports whether two tasks ask the same people in the same way, as a task that is only renamed does.
func samePeople(a, b *graph.Task) bool {
	return reflect.DeepEqual(a.Candidate, b.Candidate) && a.Assignee == b.Assignee && a.Count == b.Count &&
		a.IfRepeated == b.IfRepeated && a.IfStarter == b.IfStarter &&
		a.ExcludeStarter == b.ExcludeStarter && a.Quorum == b.Quorum && (a.Mode == b.Mode || !a.Personal() && !b.Personal())
}

// reassign keeps the items if they are the ones that the new task would open, and else opens it anew. The deadline
// runs on in either case.
func (d *decision) reassign(id events.VisitID, was *graph.Task) error {
	open := d.openItems(id)
	if len(open) == 0 {
		return nil
	}
	node := d.node(id)
	task := node.Task()
	asked := d.askingAt(id, task)
	item, err := asked.item(node)
	if err != nil {
		return err
	}
	if lacksPeople(task, item) {
		if task.IfNobody != model.Skip {
			return asked.nobody()
		}
		asked.explain()
		d.conclude(id, model.Approve, api.ItemCancelled)
		return nil
	}
	personal := d.Visit(id).task != nil
	if !personal && !task.Personal() && was.Count == task.Count && (len(open) == 1 || d.isPool(id)) {
		if err := d.room(0, eventBytes+itemBytes(item, item.Candidates)); err != nil {
			return err
		}
		d.record(&events.WorkItemsReassigned{
			Items: open, Assignee: item.Assignee, Candidates: item.Candidates, Excluded: item.Excluded,
		})
		asked.explain()
		d.skipApprovals(id, task)
		return nil
	}
	item.CC, err = d.resolve(task.CC, id, node.ID, false)
	if err != nil {
		return err
	}
	first := d.Item(open[0])
	item.DueAt, item.Overdue = first.DueAt, first.Overdue
	d.closeItems(open, api.ItemCancelled)
	if personal {
		d.record(&events.TaskBegan{Step: d.step(id), Mode: model.Any})
	}
	if err := d.openTask(task, item); err != nil {
		return err
	}
	asked.explain()
	d.skipApprovals(id, task)
	return nil
}
