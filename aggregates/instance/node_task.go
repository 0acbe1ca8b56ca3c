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

func beginTask(d *decision, id events.VisitID, node *graph.Node) (err error) {
	personal := node.Mode != "" && node.Mode != model.Any
	item := events.WorkItemOpened{Item: events.Item{Node: node.ID}, Visit: id, Name: node.Name}
	if node.ExcludeStarter {
		item.Excluded = d.Starter
	}
	item.Candidates, item.Assignee, err = d.executors(id, node, personal, item.Excluded)
	if err != nil {
		return err
	}
	if isNobody(item.Candidates) && item.Assignee == "" {
		if named := len(node.Candidate) > 0 || node.Assignee != ""; named && node.IfNobody == model.Skip {
			d.leave(id, model.Approve)
			return nil
		} else if named && node.IfNobody != model.Admins {
			return errors.New(
				"there is nobody to assign: its rule gives no user and no group; " +
					"mend the variables or the people that it reads, then retry",
			)
		}
		personal = false
	}
	item.CC, err = d.resolve(node.CC, id, node.ID, false)
	if err != nil {
		return fmt.Errorf("cc: %w", err)
	}
	item.DueAt, err = d.deadlineDue(id, node)
	if err != nil {
		return fmt.Errorf("deadline: %w", err)
	}
	if personal {
		err = d.openPersonalItems(node, item)
	} else {
		err = d.openSharedItems(node, item)
	}
	if err == nil && !item.DueAt.IsZero() {
		d.record(&events.TimerSet{Step: d.step(id), Due: item.DueAt})
	}
	return err
}

// executors gives a task's candidates and its assignee, without the excluded person.
func (d *decision) executors(
	id events.VisitID, node *graph.Node, expand bool, excluded string,
) (events.People, string, error) {
	candidates, err := d.resolve(node.Candidate, id, node.ID, expand)
	candidates.UserIDs = without(candidates.UserIDs, excluded)
	if err != nil || node.Assignee == "" || expand {
		return candidates, "", err
	}
	named, err := d.resolve(model.Rules{{Expression: node.Assignee}}, id, node.ID, false)
	switch assignees := without(named.UserIDs, excluded); {
	case err != nil || len(assignees) == 0:
		return candidates, "", err
	case len(assignees) > 1:
		return candidates, "", fmt.Errorf("the assignee `%.200s` gave %d people, not one", node.Assignee, len(assignees))
	default:
		return candidates, assignees[0], nil
	}
}

func (d *decision) openSharedItems(node *graph.Node, item events.WorkItemOpened) error {
	count := cmp.Or(node.Count.Fixed, d.choices.Counts[node.ID], node.Count.Min, 1)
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

func (d *decision) openPersonalItems(node *graph.Node, item events.WorkItemOpened) error {
	people := item.Candidates.UserIDs
	began := &events.TaskBegan{Step: d.step(item.Visit), Mode: node.Mode}
	switch node.Mode {
	case model.Sequence:
		began.Queue, people = people, people[:1]
	case model.Vote:
		began.Quorum = quorum(node.Quorum, len(people))
		if began.Quorum > len(people) {
			return fmt.Errorf("the vote needs %d approvals, and only %d people may vote", began.Quorum, len(people))
		}
	}
	if err := d.room(
		len(people),
		len(
			people,
		)*itemBytes(
			item,
			events.People{},
		)+2*itemBytes(
			item,
			item.Candidates,
		)+itemBytes(
			item,
			item.CC,
		),
	); err != nil {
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
	size := 160 + len(item.Node) + len(item.Name) + len(item.Excluded)
	for _, ids := range [...][]string{people.UserIDs, people.GroupIDs} {
		for _, id := range ids {
			size += len(id) + len(`"",`)
		}
	}
	return size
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
