package instance

import (
	"fmt"
	"time"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/aggregates/schedule"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

func (d *decision) beginTimer(id events.VisitID, timer *graph.Timer) error {
	due, err := d.timerDue(id, timer)
	if err != nil || due.IsZero() {
		return err
	}
	d.record(&events.TimerSet{Step: d.step(id), Due: due})
	return nil
}

func (d *decision) timerDue(id events.VisitID, timer *graph.Timer) (time.Time, error) {
	switch {
	case timer.At != "":
		value, err := d.eval(timer.At, d.viewFrom(id))
		if err != nil {
			return time.Time{}, err
		}
		return d.moment(value, timer.Calendar)
	case timer.Cycle != "":
		return d.nextOfCycle(id, timer.Cycle)
	case timer.Cron != "":
		if err := d.spend(cronWork); err != nil {
			return time.Time{}, err
		}
		cron, err := schedule.ParseCron(timer.Cron, timer.TimeZone)
		if err != nil {
			return time.Time{}, err
		}
		return storable(cron.Next(d.Now))
	case timer.Every != "":
		return d.after(timer.Every, timer.Calendar)
	}
	return d.after(timer.After, timer.Calendar)
}

// nextOfCycle is zero for a watcher whose cycle is over. A token that would wait for ever is an incident.
func (d *decision) nextOfCycle(id events.VisitID, source model.Expression) (time.Time, error) {
	if err := d.spend(cronWork); err != nil {
		return time.Time{}, err
	}
	text, err := d.evalText(source, d.viewFrom(id))
	if err != nil {
		return time.Time{}, err
	}
	cycle, err := schedule.ParseCycle(text)
	if err != nil {
		return time.Time{}, err
	}
	round := d.Visit(id).Watch
	next, err := cycle.Next(d.Now, max(round, 1))
	if err != nil || next.IsZero() && round > 0 {
		return time.Time{}, err
	}
	if next.IsZero() {
		return next, fmt.Errorf("the cycle %.60q is over before it has fired", text)
	}
	return storable(next)
}

// after is when a duration from now ends. With a calendar, only its working time counts.
func (d *decision) after(duration model.Duration, calendar string) (time.Time, error) {
	if calendar != "" {
		return d.afterWorking(duration, calendar)
	}
	at, err := schedule.After(d.Now, duration)
	if err != nil {
		return time.Time{}, err
	}
	return storable(at)
}

func (d *decision) afterWorking(duration model.Duration, id string) (time.Time, error) {
	if err := d.spend(cronWork); err != nil {
		return time.Time{}, err
	}
	calendar, err := d.people.Calendar(id)
	if err != nil {
		return time.Time{}, err
	}
	if calendar == nil {
		return time.Time{}, fmt.Errorf("there is no calendar %q; make it, then retry", id)
	}
	at, err := calendar.After(d.Now, duration)
	if err != nil {
		return time.Time{}, err
	}
	return storable(at)
}

func (d *decision) moment(value any, calendar string) (time.Time, error) {
	text, isText := value.(string)
	if !isText {
		return time.Time{}, fmt.Errorf("its expression gave %s, not a time, a date or a duration as text", describe(value))
	}
	if calendar != "" {
		if _, err := schedule.ParseDuration(model.Duration(text)); err == nil {
			return d.afterWorking(model.Duration(text), calendar)
		}
	}
	at, err := schedule.ParseMoment(text, d.Now)
	if err != nil {
		return time.Time{}, err
	}
	return storable(at)
}

// storable rounds a time up to the microseconds that the log keeps, so that nothing fires early.
func storable(at time.Time) (time.Time, error) {
	at = at.UTC().Add(time.Microsecond - 1).Truncate(time.Microsecond)
	if at.Year() < 1970 || at.Year() > 9999 {
		return time.Time{}, fmt.Errorf("its time lies in the year %d, outside 1970 to 9999", at.Year())
	}
	return at, nil
}

// FireTimer fires a timer, a deadline or a reminder if it is due, or ends the lease of a job that was cut short.
// Otherwise it does nothing.
type FireTimer struct{ Visit events.VisitID }

func (c FireTimer) decide(d *decision) error {
	if d.Suspended {
		return nil
	}
	if v := d.Visit(c.Visit); v != nil && !v.Due.IsZero() && !d.Now.Before(v.Due) {
		d.fireTimer(c.Visit)
	}
	d.remindIfDue(c.Visit)
	d.lapseIfDue(c.Visit)
	return nil
}

func (d *decision) fireTimer(id events.VisitID) {
	if d.node(id).Type == model.Task {
		d.passDeadline(id)
		return
	}
	was := *d.Visit(id)
	d.record(&events.TimerFired{Step: was.Step})
	d.fire(was)
}
