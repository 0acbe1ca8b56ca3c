package calendar

import (
	"errors"
	"math"
	"time"

	"github.com/flowledger/flowledger/aggregates/schedule"
	"github.com/flowledger/flowledger/model"
)

// horizon is how many days ahead a duration may end.
const horizon = 20 * 366

var errTooFar = errors.New("by its calendar it would end more than 20 years from now; shorten it")

// Workdays counts the working days between the dates of two times, both included. Each is read in its own zone.
func (c *Calendar) Workdays(from, to time.Time) int {
	first, last := dayOf(from), dayOf(to)
	if last < first {
		return 0
	}
	perWeek, _ := c.weekLength()
	weeks := int(last-first+1) / 7
	count := weeks * perWeek
	for d := first + day(7*weeks); d <= last; d++ {
		count += min(len(c.week[d.weekday()]), 1)
	}
	for d, hours := range c.exceptions {
		if first <= d && d <= last {
			count += min(len(hours), 1) - min(len(c.week[d.weekday()]), 1)
		}
	}
	return count
}

// After is the first moment at which a duration of working time has passed. A day leads to the same time on the next
// working day, however long the two are; a week has as many days as are usually worked in one; and a part of a day is
// that part of a usual one.
func (c *Calendar) After(from time.Time, duration model.Duration) (time.Time, error) {
	working, err := schedule.ParseWorking(duration)
	if err != nil {
		return time.Time{}, err
	}
	perWeek, weekLength := c.weekLength()
	days, part := math.Modf(working.Days + working.Weeks*float64(perWeek))
	at := from.In(c.zone)
	limit := dayOf(at) + horizon
	if days > 0 {
		at, err = c.addDays(at, int(days), limit)
		if err != nil {
			return time.Time{}, err
		}
	}
	partOfDay := time.Duration(part * float64(weekLength) / float64(perWeek)).Round(time.Second)
	return c.addTime(at, working.Time+partOfDay, limit)
}

func (c *Calendar) addDays(from time.Time, days int, limit day) (time.Time, error) {
	d := dayOf(from)
	hour, minute, second := from.Clock()
	now := time.Duration(3600*hour+60*minute+second)*time.Second + time.Duration(from.Nanosecond())
	// From outside the day's hours, whole days end when work does.
	switch today := c.hours(d); {
	case len(today) == 0 || now >= today[len(today)-1].end:
		now = 24 * time.Hour
	case now <= today[0].start:
		now, days = 24*time.Hour, days-1
	}
	for days > 0 {
		d++
		if d > limit {
			return time.Time{}, errTooFar
		}
		days -= min(len(c.hours(d)), 1)
	}
	due := c.hours(d)[0].start
	for _, p := range c.hours(d) {
		if p.start < now {
			due = min(now, p.end)
		}
	}
	return c.moment(d, due), nil
}

// addTime counts time that really passes, so a period in which the clocks change is longer or shorter.
func (c *Calendar) addTime(from time.Time, left time.Duration, limit day) (time.Time, error) {
	if left == 0 {
		return from, nil
	}
	for d := dayOf(from); d <= limit; d++ {
		for _, p := range c.hours(d) {
			start, end := c.moment(d, p.start), c.moment(d, p.end)
			if start.Before(from) {
				start = from
			}
			length := max(end.Sub(start), 0)
			if length >= left {
				return start.Add(left), nil
			}
			left -= length
		}
	}
	return time.Time{}, errTooFar
}

// moment is when the clock on the wall shows a time. For one that the clocks jump over, it is the jump.
func (c *Calendar) moment(d day, clock time.Duration) time.Time {
	at := time.Date(1970, time.January, 1+int(d), 0, 0, int(clock/time.Second), int(clock%time.Second), c.zone)
	_, offset := at.Zone()
	shown, wanted := at.Unix()+int64(offset), int64(d)*secondsPerDay+int64(clock/time.Second)
	start, end := at.ZoneBounds()
	switch {
	case shown > wanted:
		return start
	case shown < wanted:
		return end
	}
	return at
}
