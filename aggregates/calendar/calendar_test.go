package calendar_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/flowledger/flowledger/aggregates/calendar"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

func compile(t *testing.T, saved events.CalendarSaved) *calendar.Calendar {
	t.Helper()
	compiled, err := calendar.Compile(&saved)
	if err != nil {
		t.Fatal(err)
	}
	return compiled
}

// office has a lunch break, a short Friday, the holiday of Thursday 1 October 2026 with its Friday, and a Saturday
// that is worked in exchange.
func office(t *testing.T) *calendar.Calendar {
	day := []string{"13:00-18:00", "9:00-12:00"}
	return compile(t, events.CalendarSaved{
		TimeZone: "Asia/Shanghai", Holidays: []string{"2026-10-01", "2026-10-02", "2026-10-04"},
		Workdays: []string{"2026-10-10"},
		Hours:    map[string][]string{"mon": day, "tue": day, "wed": day, "thu": day, "fri": {"09:00-12:00"}},
	})
}

func checkAfter(t *testing.T, c *calendar.Calendar, from string, duration model.Duration, want string) {
	t.Helper()
	const layout = "2006-01-02 15:04 -07"
	start, err := time.Parse(layout, from)
	if err != nil {
		t.Fatal(err)
	}
	got, err := c.After(start.UTC(), duration)
	if err != nil || got.Format(layout) != want {
		t.Errorf("%s after %s is %s (%v), not %s", duration, from, got.Format(layout), err, want)
	}
}

func TestADurationCountsOnlyWorkingTime(t *testing.T) {
	for _, c := range [][3]string{
		{"09-21 11:00", "PT1H", "09-21 12:00"}, {"09-21 11:00", "90m", "09-21 13:30"},
		{"09-21 12:30", "PT1H", "09-21 14:00"},
		{"09-21 05:00", "PT8H", "09-21 18:00"}, {"09-25 11:00", "PT2H", "09-28 10:00"}, {"09-27 11:00", "0s", "09-27 11:00"},
		{"09-30 17:00", "PT2H", "10-05 10:00"}, {"10-09 11:00", "PT5H", "10-10 14:00"}, {"09-21 09:00", "24h", "09-23 18:00"},

		{"09-21 15:00", "P1D", "09-22 15:00"}, {"09-25 10:00", "P1D", "09-28 10:00"}, {"09-24 15:00", "P1D", "09-25 12:00"},
		{"09-24 15:00", "P2D", "09-28 15:00"}, {"09-26 15:00", "P1D", "09-28 18:00"}, {"09-21 07:00", "P1D", "09-21 18:00"},
		{"09-21 20:00", "P1D", "09-22 18:00"}, {"09-21 12:30", "P1D", "09-22 12:00"}, {"09-30 10:00", "P1D", "10-05 10:00"},
		{"10-09 10:00", "P1D", "10-10 10:00"},
		{"09-14 10:00", "P1W", "09-21 10:00"}, {"09-21 17:00", "P1DT2H", "09-23 10:00"},
		{"09-21 09:00", "P0.5D", "09-21 13:30"},
	} {
		checkAfter(t, office(t), "2026-"+c[0]+" +08", model.Duration(c[1]), "2026-"+c[2]+" +08")
	}
}

func TestWorkingTimeFollowsTheChangesOfTheClocks(t *testing.T) {
	in := func(zone string, hours ...string) *calendar.Calendar {
		return compile(t, events.CalendarSaved{TimeZone: zone, Hours: map[string][]string{"sat": hours, "sun": hours}})
	}
	days, always := in("Europe/Berlin", "09:00-17:00"), in("Europe/Berlin", "00:00-24:00")
	checkAfter(t, days, "2026-03-28 16:00 +01", "PT2H", "2026-03-29 10:00 +02")
	checkAfter(t, days, "2026-10-24 16:00 +02", "P1D", "2026-10-25 16:00 +01")
	checkAfter(t, always, "2026-03-29 00:00 +01", "PT24H", "2026-04-04 01:00 +02")
	checkAfter(t, always, "2026-10-25 00:00 +02", "PT24H", "2026-10-25 23:00 +01")
	// Hours that begin at a time which the clocks jump over begin at the jump.
	checkAfter(t, in("Europe/Berlin", "02:30-04:00"), "2026-03-28 12:00 +01", "PT10M", "2026-03-29 03:10 +02")
	checkAfter(t, in("America/New_York", "02:30-04:00"), "2026-03-07 12:00 -05", "PT10M", "2026-03-08 03:10 -04")
	checkAfter(t, in("America/Santiago", "00:00-24:00"), "2026-09-05 23:00 -04", "PT2H", "2026-09-06 02:00 -03")
}

func TestWhatCannotBeCountedIsRefused(t *testing.T) {
	for duration, cause := range map[model.Duration]string{"P1M": "months", "P9000D": "20 years", "PT90000H": "20 years"} {
		if _, err := office(t).After(time.Unix(0, 0), duration); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s gives %v", duration, err)
		}
	}
}

func TestWorkdaysAreCountedAsOneWouldDayByDay(t *testing.T) {
	c := office(t)
	first := time.Date(2026, time.September, 20, 23, 0, 0, 0, c.Zone())
	for from := first; from.Month() != 11; from = from.AddDate(0, 0, 1) {
		want := 0
		for to := from; to.Month() != 12; to = to.AddDate(0, 0, 1) {
			date, weekend := to.Format("01-02"), to.Weekday()%6 == 0
			if date == "10-10" || !weekend && date != "10-01" && date != "10-02" {
				want++
			}
			if got := c.Workdays(from, to); got != want {
				t.Fatalf("from %v to %v there are %d, not %d", from, to, got, want)
			}
		}
		if got := c.Workdays(from, from.AddDate(0, 0, -9)); got != 0 {
			t.Fatalf("backwards from %v there are %d", from, got)
		}
	}
}

func TestAWrongCalendarIsRefusedWithItsCause(t *testing.T) {
	monday := func(hours ...string) map[string][]string { return map[string][]string{"mon": hours} }
	usual, date := monday("09:00-17:00"), []string{"2026-01-03"}
	for cause, put := range map[string]api.PutCalendar{
		"no working hours":    {Hours: monday()},
		"not a time zone":     {Hours: usual, TimeZone: "Local"},
		"not a day of the":    {Hours: map[string][]string{"monday": {"09:00-17:00"}}},
		"not a period":        {Hours: monday("9-5")},
		"night shift":         {Hours: monday("22:00-06:00")},
		"by 24:00":            {Hours: monday("22:00-24:30")},
		"overlap":             {Hours: monday("09:00-13:00", "12:00-17:00")},
		"not a date":          {Hours: usual, Holidays: []string{"2026-02-30"}},
		"both a holiday":      {Hours: usual, Holidays: date, Workdays: date},
		"and Monday has none": {Hours: map[string][]string{"tue": {"09:00-17:00"}}, Workdays: date},
	} {
		if _, err := calendar.New("c").Save(put); !errors.Is(err, api.InvalidRequest) ||
			!strings.Contains(err.Error(), cause) {
			t.Errorf("%+v gives %v, which does not say %q", put, err, cause)
		}
	}
}
