// Package calendar holds the rules of working time: which days are worked, and when a duration of it ends.
package calendar

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/flowledger/flowledger/aggregates/schedule"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// MaxDates bounds a calendar's holidays and exchanged days together.
const MaxDates = 10_000

// Weekdays are the keys of a calendar's hours, from Monday.
var Weekdays = [...]string{"mon", "tue", "wed", "thu", "fri", "sat", "sun"}

// Calendar is compiled. It never changes, so it is safe to share.
type Calendar struct {
	zone *time.Location
	// week begins on Monday.
	week [len(Weekdays)][]period
	// exceptions holds the hours of the days that differ from the week: none for a holiday.
	exceptions map[day][]period
}

// period is a part of a day, by the clock on the wall.
type period struct{ start, end time.Duration }

// day counts from 1 January 1970.
type day int

const secondsPerDay = 24 * 60 * 60

// dayOf is the date of a time, in its own zone.
func dayOf(at time.Time) day {
	year, month, date := at.Date()
	return day(time.Date(year, month, date, 0, 0, 0, 0, time.UTC).Unix() / secondsPerDay)
}

// weekday is 0 for a Monday. Day 0 was a Thursday.
func (d day) weekday() int { return (int(d)%7 + 7 + 3) % 7 }

func (c *Calendar) hours(d day) []period {
	if hours, differs := c.exceptions[d]; differs {
		return hours
	}
	return c.week[d.weekday()]
}

// Compile checks a calendar. Its refusals are api.InvalidRequest.
func Compile(saved *events.CalendarSaved) (*Calendar, error) {
	zone, err := schedule.Zone(saved.TimeZone)
	if err != nil {
		return nil, api.InvalidRequest.Errorf("%v", err)
	}
	c := &Calendar{zone: zone, exceptions: map[day][]period{}}
	for _, name := range slices.Sorted(maps.Keys(saved.Hours)) {
		weekday := slices.Index(Weekdays[:], name)
		if weekday < 0 {
			return nil, api.InvalidRequest.Errorf("%.40q is not a day of the week; write mon, tue, wed, thu, fri, sat or sun",
				name)
		}
		c.week[weekday], err = parseHours(saved.Hours[name])
		if err != nil {
			return nil, err
		}
	}
	if days, _ := c.weekLength(); days == 0 {
		return nil, api.InvalidRequest.Errorf(
			"the calendar has no working hours; give at least one day hours like 09:00-17:00",
		)
	}
	if err := c.addExceptions(saved); err != nil {
		return nil, err
	}
	return c, nil
}

func (c *Calendar) addExceptions(saved *events.CalendarSaved) error {
	if len(saved.Holidays)+len(saved.Workdays) > MaxDates {
		return api.InvalidRequest.Errorf("a calendar may list %d dates; leave out those that are long past", MaxDates)
	}
	if len(saved.Workdays) > 0 && len(c.week[0]) == 0 {
		return api.InvalidRequest.Errorf("days worked in exchange have Monday's hours, and Monday has none; give it some")
	}
	for _, text := range saved.Holidays {
		date, err := parseDate(text)
		if err != nil {
			return err
		}
		c.exceptions[date] = nil
	}
	for _, text := range saved.Workdays {
		date, err := parseDate(text)
		if err != nil {
			return err
		}
		if hours, listed := c.exceptions[date]; listed && hours == nil {
			return api.InvalidRequest.Errorf("%s is both a holiday and a day that is worked; keep it in one list", text)
		}
		c.exceptions[date] = c.week[0]
	}
	return nil
}

func parseDate(text string) (day, error) {
	date, err := time.Parse(time.DateOnly, text)
	if err != nil {
		return 0, api.InvalidRequest.Errorf("%.40q is not a date; write it like 2030-01-31", text)
	}
	return dayOf(date), nil
}

var periodPattern = regexp.MustCompile(`^\s*(\d\d?):([0-5]\d)\s*[-–~]\s*(\d\d?):([0-5]\d)\s*$`)

// parseHours gives one day's periods in order.
func parseHours(texts []string) (hours []period, err error) {
	for _, text := range texts {
		parts := periodPattern.FindStringSubmatch(text)
		if parts == nil {
			return nil, api.InvalidRequest.Errorf("%.40q is not a period of the day; write it like 09:00-12:00", text)
		}
		p := period{clock(parts[1], parts[2]), clock(parts[3], parts[4])}
		if p.start >= p.end || p.end > 24*time.Hour {
			return nil, api.InvalidRequest.Errorf(
				"the hours %.40q must end after they begin, and by 24:00; split a night shift between its two days", text)
		}
		if slices.ContainsFunc(hours, func(other period) bool { return p.start < other.end && other.start < p.end }) {
			return nil, api.InvalidRequest.Errorf("the hours %.40q overlap others of the same day; join them", text)
		}
		hours = append(hours, p)
	}
	slices.SortFunc(hours, func(a, b period) int { return cmp.Compare(a.start, b.start) })
	return hours, nil
}

// clock takes digits.
func clock(hour, minute string) time.Duration {
	hours, _ := strconv.Atoi(hour)
	minutes, _ := strconv.Atoi(minute)
	return time.Duration(hours)*time.Hour + time.Duration(minutes)*time.Minute
}

// weekLength is the working days and the working time of a week without holidays.
func (c *Calendar) weekLength() (days int, length time.Duration) {
	for _, hours := range c.week {
		days += min(len(hours), 1)
		for _, p := range hours {
			length += p.end - p.start
		}
	}
	return days, length
}

// Size is the work that counting days takes.
func (c *Calendar) Size() int { return len(c.exceptions) }

// Zone is the calendar's time zone.
func (c *Calendar) Zone() *time.Location { return c.zone }
