package schedule

import (
	"fmt"
	"regexp"
	"strings"
	"time"
	_ "time/tzdata" // Zones must not depend on what the host has installed.

	cron "github.com/netresearch/go-cron"
)

// Eight years can lie between two leap days.
var cronParser = cron.MustNewParser(cron.SecondOptional | cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow |
	cron.DowOrDom | cron.Extended).WithMaxSearchYears(9)

// lastWeekday finds "6L" or "FRIL", which the parser knows as "6#L".
var lastWeekday = regexp.MustCompile(`(?i)(^|,)([0-7]|sun|mon|tue|wed|thu|fri|sat)L\b`)

// Cron is a schedule in a time zone. The zero Cron never fires.
type Cron struct {
	// wallClock works in UTC, where every day has every time once. Next applies the zone's changes.
	wallClock *cron.SpecSchedule
	zone      *time.Location
}

// ParseCron reads five fields, or six with seconds first. An empty zone means
// UTC. With both a day of the month and a day of the week, either will do.
func ParseCron(spec, zone string) (Cron, error) {
	const cure = `write five fields like "0 9 * * MON", or six with seconds first`
	location, err := Zone(zone)
	if err != nil {
		return Cron{}, err
	}
	fields := strings.Fields(spec)
	if len(fields) < 5 || len(fields) > 6 || strings.Contains(spec, "=") {
		return Cron{}, fmt.Errorf("%.60q is not a cron schedule; %s", spec, cure)
	}
	weekdays := &fields[len(fields)-1]
	*weekdays = lastWeekday.ReplaceAllString(*weekdays, "$1$2#L")
	schedule, err := cronParser.Parse(strings.Join(fields, " "))
	if err != nil {
		return Cron{}, fmt.Errorf("%.60q is not a cron schedule (%w); %s", spec, err, cure)
	}
	wallClock, isSpec := schedule.(*cron.SpecSchedule)
	if !isSpec {
		return Cron{}, fmt.Errorf("%.60q is not a cron schedule; %s", spec, cure)
	}
	wallClock.Location = time.UTC
	return Cron{wallClock: wallClock, zone: location}, nil
}

// Next is the first due time later than after, in UTC, or zero if there is none.
//
// A time that the clocks skip is due as much later as they went forward. One that they repeat is due the first time
// only, unless the schedule is for every hour of the day.
func (c Cron) Next(after time.Time) time.Time {
	if c.wallClock == nil {
		return time.Time{}
	}
	for from := after.Add(time.Nanosecond); ; {
		p := periodAt(from.In(c.zone))
		due := c.firstIn(p, from)
		if due.IsZero() || p.end.IsZero() || due.Before(p.end) {
			return due
		}
		from = p.end
	}
}

// period is a stretch of time in which a zone's offset stays the same. Its end is zero if it has none.
type period struct {
	start, end time.Time
	// jump is how far the clocks went forward at its start.
	offset, jump time.Duration
}

func periodAt(local time.Time) period {
	p := period{offset: offsetAt(local)}
	p.start, p.end = local.ZoneBounds()
	if !p.start.IsZero() {
		p.jump = p.offset - offsetAt(p.start.Add(-time.Second))
	}
	// Where a rule stands for a zone's changes, Go ends a leap year's last period a day early.
	if !p.end.IsZero() && !p.end.After(local) {
		p.end = p.end.Add(day)
	}
	return p
}

func offsetAt(local time.Time) time.Duration {
	_, seconds := local.Zone()
	return time.Duration(seconds) * time.Second
}

// firstIn is the first due time from a moment on, if the period were never to end.
func (c Cron) firstIn(p period, from time.Time) time.Time {
	const everyHour = 1<<24 - 1
	settled := p.start.Add(p.jump.Abs())
	if !from.Before(settled) || p.jump < 0 && c.wallClock.Hour&everyHour == everyHour {
		return c.firstAt(p.offset, from)
	}
	if p.jump < 0 {
		return c.firstAt(p.offset, settled)
	}
	due, skipped := c.firstAt(p.offset, from), c.firstAt(p.offset-p.jump, from)
	if !skipped.IsZero() && skipped.Before(settled) && skipped.Before(due) {
		return skipped
	}
	return due
}

// firstAt is the first due time from a moment on, by a clock with a fixed offset.
func (c Cron) firstAt(offset time.Duration, from time.Time) time.Time {
	wall := c.wallClock.Next(from.UTC().Add(offset - time.Nanosecond))
	if wall.IsZero() {
		return time.Time{}
	}
	return wall.Add(-offset)
}

// Zone finds an IANA time zone. An empty name means UTC. "Local" is refused,
// since it differs from one machine to the next.
func Zone(name string) (*time.Location, error) {
	location, err := time.LoadLocation(name)
	if err != nil || name == "Local" {
		return nil, fmt.Errorf(`%.60q is not a time zone; write an IANA name like "Europe/Berlin"`, name)
	}
	return location, nil
}
