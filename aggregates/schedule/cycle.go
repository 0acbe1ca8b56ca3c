package schedule

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/flowledger/flowledger/model"
)

// Cycle is a repetition as BPMN writes it. It has one of Every and Cron.
type Cycle struct {
	Every model.Duration
	// Cron is in our own dialect.
	Cron string
	// Times is zero for no limit. Start and End are zero if there are none.
	Times      int
	Start, End time.Time
}

var repetition = regexp.MustCompile(`^(?:R(\d{0,9})/)?(?:([^PR/][^/]*)/)?(P[^/]*)(?:/(.+))?$`)

// ParseCycle reads ISO 8601's R[times]/[start/]duration[/end], or a Quartz schedule. An interval without the R has one
// round, at its end.
func ParseCycle(text string) (c Cycle, err error) {
	text = strings.TrimSpace(text)
	parts := repetition.FindStringSubmatch(text)
	if parts == nil {
		c.Cron, err = fromQuartz(text)
		return c, err
	}
	c.Every = model.Duration(parts[3])
	c.Times, _ = strconv.Atoi(parts[1])
	if parts[1] != "" && c.Times == 0 {
		return c, fmt.Errorf("the cycle %.60q never fires; remove the timer", text)
	}
	if parts[2] != "" {
		c.Start, err = ParseMoment(parts[2], time.Time{})
	}
	if parts[4] != "" && err == nil {
		c.End, err = ParseMoment(parts[4], time.Time{})
	}
	if text[0] != 'R' && err == nil {
		c.Times = 1
		if !c.Start.IsZero() {
			c.Start, err = After(c.Start, c.Every)
		}
	}
	return c, err
}

// Next is when a round, counted from 1, is due. It is zero if the cycle has no such round.
func (c Cycle) Next(now time.Time, round int) (time.Time, error) {
	next, err := c.after(now)
	if err != nil || c.Times > 0 && round > c.Times || !c.End.IsZero() && next.After(c.End) {
		return time.Time{}, err
	}
	return next, nil
}

func (c Cycle) after(now time.Time) (time.Time, error) {
	if c.Cron != "" {
		cron, err := ParseCron(c.Cron, "")
		if err != nil {
			return time.Time{}, err
		}
		return cron.Next(now), nil
	}
	period, err := ParseDuration(c.Every)
	switch {
	case err != nil:
		return time.Time{}, err
	case c.Start.IsZero() || period == 0:
		return After(now, c.Every)
	case c.Start.After(now) || c.Times == 1:
		return c.Start, nil
	case period < 28*day:
		return now.Add(period - now.Sub(c.Start)%period), nil
	}
	next := c.Start
	for !next.After(now) {
		next, _ = After(next, c.Every)
	}
	return next, nil
}

// quartzWeekday matches a day's number, and takes along what marks a step or an ordinal.
var quartzWeekday = regexp.MustCompile(`[/#]?\d+`)

// fromQuartz rewrites a Quartz schedule, whose Sunday is 1 and which may end in a year.
func fromQuartz(text string) (string, error) {
	fields := strings.Fields(text)
	if len(fields) == 7 && fields[6] == "*" {
		fields = fields[:6]
	}
	if len(fields) != 6 {
		return "", fmt.Errorf(
			`the cycle %.60q cannot run here; write it like "R3/PT1H", or as six cron fields with seconds first and no year`,
			text)
	}
	fields[5] = quartzWeekday.ReplaceAllStringFunc(fields[5], func(number string) string {
		if day, err := strconv.Atoi(number); err == nil {
			return strconv.Itoa(day - 1)
		}
		return number
	})
	return strings.ReplaceAll(strings.Join(fields, " "), "?", "*"), nil
}
