package instance

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

var errNobody = errors.New("there is nobody to assign: its rule gives no user and no group; " +
	"mend the variables or the people that it reads, then retry")

func (d *decision) beginTask(id events.VisitID, node *graph.Node, task *graph.Task) error {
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
		d.leave(id, model.Approve)
		return nil
	}
	item.CC, err = d.resolve(task.CC, id, node.ID, false)
	if err != nil {
		return fmt.Errorf("cc: %w", err)
	}
	item.DueAt, err = d.deadlineDue(id, node.ID, task.Deadline)
	if err != nil {
		return fmt.Errorf("deadline: %w", err)
	}
	reminder, err := d.firstReminder(task)
	if err != nil {
		return err
	}
	if err := d.openTask(task, item); err != nil {
		return err
	}
	asked.explain()
	if ended := d.skipApprovals(id, task); ended {
		return nil
	}
	if !item.DueAt.IsZero() {
		d.record(&events.TimerSet{Step: d.step(id), Due: item.DueAt})
	}
	if !reminder.IsZero() {
		d.record(&events.ReminderSet{Step: d.step(id), Due: reminder})
	}
	return nil
}

// lacksPeople reports whether a task's rule gave nobody, and the task does not fall to the admins then.
func lacksPeople(task *graph.Task, item events.WorkItemOpened) bool {
	named := len(task.Candidate) > 0 || task.Assignee != ""
	return named && isNobody(item.Candidates) && item.Assignee == "" && task.IfNobody != model.Admins
}

// openTask opens a task's items, each like the one given.
func (d *decision) openTask(task *graph.Task, item events.WorkItemOpened) error {
	if task.Personal() && !isNobody(item.Candidates) {
		return d.openPersonalItems(task, item)
	}
	return d.openSharedItems(task, item)
}

// item is an item of the task with its candidates and its assignee, none of whom is barred from it.
func (a *asking) item(node *graph.Node) (item events.WorkItemOpened, err error) {
	task := a.task
	item = events.WorkItemOpened{
		Item: events.Item{Node: node.ID}, Visit: a.id, Name: node.Name, Excluded: a.barred.starter,
	}
	item.Candidates, err = a.peopleOf(task.Candidate, task.Personal())
	if err != nil || task.Assignee == "" || task.Personal() {
		return item, err
	}
	named, err := a.peopleOf(model.Rules{{Expression: task.Assignee}}, false)
	if err != nil {
		return item, err
	}
	assignees := named.UserIDs
	if len(assignees) > 1 {
		return item, fmt.Errorf("the assignee `%.200s` gave %d people, not one", task.Assignee, len(assignees))
	}
	if len(assignees) == 1 {
		item.Assignee = assignees[0]
	}
	return item, nil
}

func (d *decision) openSharedItems(task *graph.Task, item events.WorkItemOpened) error {
	count := cmp.Or(task.Count.Fixed, d.choices.Counts[item.Node], task.Count.Min, 1)
	if count > MaxPeople {
		return fmt.Errorf("it would open %d items, and a task may have %d", count, MaxPeople)
	}
	if err := d.room(count, count*itemBytes(item, item.Candidates)+itemBytes(item, item.CC)); err != nil {
		return err
	}
	for range count {
		d.openItem(item)
		item.CC = events.People{}
	}
	return nil
}

func (d *decision) openPersonalItems(task *graph.Task, item events.WorkItemOpened) error {
	people := item.Candidates.UserIDs
	began := &events.TaskBegan{Step: d.step(item.Visit), Mode: task.Mode}
	switch task.Mode {
	case model.Sequence:
		began.Queue, people = people, people[:1]
	case model.Vote:
		began.Quorum = quorum(task.Quorum, len(people))
		if began.Quorum > len(people) {
			return fmt.Errorf("the vote needs %d approvals, and only %d people may vote", began.Quorum, len(people))
		}
	}
	// Each person is named twice: as the assignee and as the candidate.
	bytes := len(people)*itemBytes(item, events.People{}) + 2*itemBytes(item, item.Candidates) + itemBytes(item, item.CC)
	if err := d.room(len(people), bytes); err != nil {
		return err
	}
	d.record(began)
	for _, person := range people {
		d.openItemFor(person, item)
		item.CC = events.People{}
	}
	return nil
}

// itemBytes is about the size of an item's fact, with some people in it.
func itemBytes(item events.WorkItemOpened, people events.People) int {
	return 160 + len(item.Node) + len(item.Name) + len(item.Excluded) + listBytes(people.UserIDs) +
		listBytes(people.GroupIDs)
}

func (d *decision) openItem(item events.WorkItemOpened) {
	item.Number = d.lastItem + 1
	d.record(&item)
}

// openItemFor opens an item like another, for one person alone.
func (d *decision) openItemFor(person string, like events.WorkItemOpened) {
	like.Assignee, like.Candidates = person, events.People{UserIDs: []string{person}}
	d.openItem(like)
}

func quorum(written model.Quorum, voters int) int {
	text, isShare := strings.CutSuffix(strings.TrimSpace(string(written)), "%")
	number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	switch {
	case err != nil:
		return voters/2 + 1
	case isShare:
		return max(1, int(math.Ceil(number*float64(voters)/100-1e-9)))
	}
	return int(number)
}

// verdict is the outcome of a task after an item was finished with one, or empty if it is still open.
func (d *decision) verdict(id events.VisitID, last model.Outcome) model.Outcome {
	progress, open := d.Visit(id).task, len(d.openItems(id))
	switch {
	case progress != nil && progress.mode == model.Vote:
		if progress.approvals >= progress.quorum {
			return model.Approve
		} else if progress.approvals+open < progress.quorum {
			return model.Reject
		}
	case last == model.Reject:
		return model.Reject
	case open == 0 && (progress == nil || len(progress.queue) == 0):
		return model.Approve
	}
	return ""
}

// conclude ends a task whose outcome is known.
func (d *decision) conclude(id events.VisitID, outcome model.Outcome, others api.ItemStatus) {
	d.closeItems(d.openItems(id), others)
	d.leave(id, outcome)
}
