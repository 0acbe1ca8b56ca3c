package instance

import (
	"cmp"
	"fmt"
	"time"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// remindInterval is the least time between two reminders that someone asks for.
const remindInterval = time.Hour

// Remind nudges those whom an instance waits for, also in its children.
type Remind struct{}

func (Remind) decide(d *decision) error {
	if err := d.mayRemind(); err != nil {
		return err
	}
	d.askReminder(d.Caller.ID, d.Now.UTC().Truncate(time.Microsecond))
	return nil
}

func (d *decision) mayRemind() error {
	switch {
	case d.Caller.Admin || d.Caller.ID == d.Starter:
	case d.Caller.MayRead(d.State):
		return api.Forbidden.Errorf("only its starter or an admin may send a reminder for instance %q", d.ID)
	default:
		return NotFound(d.ID)
	}
	if err := d.mustRun("send a reminder"); err != nil {
		return err
	}
	if wait := d.remindedAt.Add(remindInterval).Sub(d.Now); wait > 0 {
		return api.TooManyRequests.Errorf("a reminder was sent less than an hour ago; another can be sent in %s",
			(wait + time.Second - 1).Truncate(time.Second))
	}
	if !d.waitsForOthers(d.Caller.ID) {
		return api.WrongState.Errorf("cannot send a reminder: instance %q waits for nobody else", d.ID)
	}
	return nil
}

// MayRemind reports whether the caller could send a reminder now.
func (s *State) MayRemind(c Caller, now time.Time) bool {
	return (c.Admin || c.ID == s.Starter) && s.takesReminderAt(now) && s.waitsForOthers(c.ID)
}

func (s *State) takesReminderAt(at time.Time) bool {
	return s.Phase == api.StatusRunning && !s.Suspended && !at.Before(s.remindedAt.Add(remindInterval))
}

// waitsForOthers is asked for every answer about an instance, so it builds no list.
func (s *State) waitsForOthers(person string) bool {
	for i := range s.Items {
		if s.Items[i].Assignee != person {
			return true
		}
	}
	return s.calls > 0 && len(s.awaitedChildren()) > 0
}

// PassReminder brings a reminder down from a caller. It does nothing if the instance has had one within the hour
// before it, as it has if this is a repeat.
type PassReminder struct {
	By string
	At time.Time
}

func (c PassReminder) decide(d *decision) error {
	if d.takesReminderAt(c.At) {
		d.askReminder(c.By, c.At)
	}
	return nil
}

func (d *decision) askReminder(by string, at time.Time) {
	d.record(&events.ReminderAsked{By: by, At: at, Children: d.awaitedChildren()})
	if items := d.othersItems(by); len(items) > 0 {
		d.record(&events.WorkItemsReminded{Items: items, By: by})
	}
}

// othersItems lists the open items, but for those that one person holds.
func (s *State) othersItems(person string) (numbers []events.ItemNumber) {
	for i := range s.Items {
		if s.Items[i].Assignee != person {
			numbers = append(numbers, s.Items[i].Number)
		}
	}
	return numbers
}

func (s *State) awaitedChildren() (ids []string) {
	for i := range s.Visits {
		if call := s.Visits[i].Call; call != nil && !call.Detached {
			ids = append(ids, call.ChildID)
		}
	}
	return ids
}

// firstReminder is when a task that begins now first reminds its people, or the zero time.
func (d *decision) firstReminder(task *graph.Task) (time.Time, error) {
	if task.Remind == nil {
		return time.Time{}, nil
	}
	due, err := d.after(task.Remind.Every, task.Remind.Calendar)
	if err != nil {
		return due, fmt.Errorf("remind: %w", err)
	}
	return due, nil
}

// restartReminders begins a task's reminders anew, if it has any.
func (d *decision) restartReminders(id events.VisitID) {
	if task := d.node(id).Task(); task != nil && task.Remind != nil {
		d.record(&events.ReminderSet{Step: d.step(id), Due: d.nextReminder(task.Remind)})
	}
}

// nextReminder counts plain time if the calendar has gone or run out, since that is no reason to stop an open task.
func (d *decision) nextReminder(rule *model.Remind) time.Time {
	working, _ := d.after(rule.Every, rule.Calendar)
	plain, _ := d.after(rule.Every, "")
	return cmp.Or(working, plain)
}

// remindIfDue sends one reminder, however many were missed while the instance or the server stood still.
func (d *decision) remindIfDue(id events.VisitID) {
	v := d.Visit(id)
	if v == nil || v.reminder == nil || v.reminder.Due.IsZero() || d.Now.Before(v.reminder.Due) {
		return
	}
	rule, items := d.node(id).Task().Remind, d.openItems(id)
	next := &events.ReminderSet{Step: v.Step, Sent: v.reminder.Sent}
	if rule != nil && len(items) > 0 {
		d.record(&events.WorkItemsReminded{Items: items})
		next.Sent++
		if rule.Times == 0 || next.Sent < rule.Times {
			next.Due = d.nextReminder(rule)
		}
	}
	d.record(next)
}

// startNewReminders begins those that open tasks did not have before a migration.
func (m *migration) startNewReminders(old *graph.Graph, before []Visit) {
	d := m.decision
	for _, v := range before {
		if was := old.Node(v.Node).Task(); was != nil && was.Remind == nil && len(d.openItems(v.Visit)) > 0 {
			d.restartReminders(v.Visit)
		}
	}
}

func (s *State) applyReminder(fact events.Fact) bool {
	switch f := fact.(type) {
	case *events.ReminderSet:
		s.change(f.Visit, func(v *Visit) { v.reminder = f })
	case *events.ReminderAsked:
		s.remindedAt = f.At
	case *events.WorkItemsReminded: // It is for those who tell people.
	default:
		return false
	}
	return true
}
