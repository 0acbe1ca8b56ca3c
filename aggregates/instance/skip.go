package instance

import (
	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// skipper finds the items of one task that count as approved without anyone being asked.
type skipper struct {
	*decision
	id events.VisitID
	// reasons holds the people whose part is approved, and order says in which order they are tried.
	reasons map[string]events.Reason
	order   []string
	skips   []events.Skip
}

func (d *decision) skipperAt(id events.VisitID) *skipper {
	s := &skipper{decision: d, id: id}
	task := d.node(id).Task()
	if task == nil || task.IfRepeated == "" && task.IfStarter != model.StarterSkip {
		return s
	}
	s.reasons = map[string]events.Reason{}
	barred := d.barringOf(task)
	add := func(user string, reason events.Reason) {
		if s.reasons[user] == "" && !barred.has(user) {
			s.reasons[user], s.order = reason, append(s.order, user)
		}
	}
	if task.IfRepeated != "" {
		for _, user := range d.standingApprovers(id) {
			add(user, events.ReasonRepeated)
		}
	}
	if task.IfStarter == model.StarterSkip {
		add(d.Starter, events.ReasonStarter)
	}
	return s
}

// try notes an open item as skipped if one of its people need not be asked. Each of them counts for one item.
func (s *skipper) try(item *Item) bool {
	user := item.Assignee
	if user == "" {
		user = s.firstCandidate(item)
	}
	reason := s.reasons[user]
	if reason == "" {
		return false
	}
	delete(s.reasons, user)
	s.payload += 48 + len(user)
	s.skips = append(s.skips, events.Skip{Item: item.Number, User: user, Reason: reason})
	return true
}

// firstCandidate counts an earlier approver who is in one of the item's groups, and the starter only if named.
func (s *skipper) firstCandidate(item *Item) string {
	for _, user := range s.order {
		reason := s.reasons[user]
		if reason != "" && item.names(user) {
			return user
		}
		if reason != events.ReasonRepeated || len(item.Candidates.GroupIDs) == 0 {
			continue
		}
		s.work++
		// If the directory fails, so does the command. With too many answers to record, the person is asked again.
		groups, err := s.people.Groups(user)
		if err == nil && (Caller{ID: user, Groups: groups}).Among(item.Candidates) {
			return user
		}
	}
	return ""
}

// goOn opens a sequence's items until one has to be answered, records what was skipped, and gives the task's outcome
// if that is now known. The last item is like those that follow.
func (s *skipper) goOn(last Item) model.Outcome {
	for len(s.openItems(s.id)) == len(s.skips) {
		progress := s.Visit(s.id).task
		if progress == nil || len(progress.queue) == 0 {
			break
		}
		next := progress.queue[0]
		s.openItemFor(next, last.sibling())
		if s.size() > pauseBytes || !s.try(&s.Items[len(s.Items)-1]) {
			s.passToSuccessor(next)
		}
	}
	if len(s.skips) > 0 {
		s.record(&events.WorkItemsSkipped{Step: s.step(s.id), Skips: s.skips})
	}
	return s.verdict(s.id, model.Approve)
}

// skipApprovals approves those of a task's new items that need not be asked, and ends the task if that settles it.
func (d *decision) skipApprovals(id events.VisitID, task *graph.Task) (ended bool) {
	if task.IfRepeated == "" && task.IfStarter != model.StarterSkip {
		return false
	}
	s := d.skipperAt(id)
	var last Item
	for i := range d.Items {
		if item := &d.Items[i]; item.Visit == id && d.size() <= postponeBytes {
			last = *item
			s.try(item)
		}
	}
	if len(s.skips) == 0 || s.goOn(last) == "" {
		return false
	}
	d.conclude(id, model.Approve, api.ItemCancelled)
	return true
}

// afterDecision gives a task's outcome after one of its items was finished. While that is open, a sequence goes on.
func (d *decision) afterDecision(item Item, outcome model.Outcome) model.Outcome {
	verdict := d.verdict(item.Visit, outcome)
	if progress := d.Visit(item.Visit).task; verdict != "" || progress == nil || len(progress.queue) == 0 {
		return verdict
	}
	before := d.lastItem
	verdict = d.skipperAt(item.Visit).goOn(item)
	if verdict == "" && d.lastItem != before {
		d.restartReminders(item.Visit)
	}
	return verdict
}
