package console

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/flowledger/flowledger/aggregates"
	"github.com/flowledger/flowledger/aggregates/calendar"
	"github.com/flowledger/flowledger/aggregates/schedule"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

type calendarsPage struct {
	frame
	api.Page[api.Calendar]
}

func (v *visit) showCalendars() error {
	calendars, err := v.session.Calendars(v.ctx, v.paging())
	if err != nil {
		return err
	}
	return v.show(calendarsPage{frame{template: "calendars", Title: v.t("Calendars"), Section: "/calendars"}, calendars})
}

type calendarPage struct {
	frame
	// ID is empty for a new calendar.
	ID       string
	Weekdays []control
	// Theirs is what someone else has saved in the meantime, if they have.
	Theirs []datum
}

var weekdayNames = [len(calendar.Weekdays)]phrase{
	phrase("Monday"), phrase("Tuesday"), phrase("Wednesday"), phrase("Thursday"), phrase("Friday"), phrase("Saturday"),
	phrase("Sunday"),
}

func (v *visit) showCalendar() (err error) {
	p := calendarPage{frame: frame{template: "calendar", Title: v.t("New calendar"), Section: "/calendars"}, ID: v.id()}
	for i, weekday := range calendar.Weekdays {
		p.Weekdays = append(p.Weekdays, newControl("text", weekday, v.t(weekdayNames[i])))
	}
	saved := api.Calendar{TimeZone: v.zone.String(), Hours: map[string][]string{}}
	for _, weekday := range calendar.Weekdays[:5] {
		saved.Hours[weekday] = []string{"09:00-12:00", "13:00-18:00"}
	}
	if p.ID != "" {
		saved, err = v.session.Calendar(v.ctx, p.ID)
		if err != nil {
			return err
		}
		p.Title = saved.Name
	}
	written := calendarForm(saved)
	if !v.posted() {
		v.form = written
	}
	if v.status == api.Stale.Status() && p.ID != "" {
		v.alert.Detail = v.t("Nothing was saved. Theirs is shown below; saving again replaces it.")
		v.form.Set("etag", saved.ETag)
		p.Theirs = []datum{{Label: v.t("Name"), Text: saved.Name}, {Label: v.t("Time zone"), Text: saved.TimeZone}}
		for _, weekday := range p.Weekdays {
			p.Theirs = append(p.Theirs, datum{Label: weekday.Label, Text: written.Get(weekday.Name)})
		}
		p.Theirs = append(p.Theirs, datum{Label: v.t("Holidays"), Text: written.Get("holidays")},
			datum{Label: v.t("Days worked in exchange"), Text: written.Get("workdays")})
	}
	return v.show(p)
}

func calendarForm(saved api.Calendar) url.Values {
	form := url.Values{
		"etag": {saved.ETag}, "name": {saved.Name}, "timeZone": {saved.TimeZone},
		"holidays": {writeDates(saved.Holidays)}, "workdays": {writeDates(saved.Workdays)},
	}
	for weekday, hours := range saved.Hours {
		form.Set(weekday, strings.Join(hours, ", "))
	}
	return form
}

func (v *visit) saveCalendar() error {
	id := v.id()
	put := api.PutCalendar{
		Name:     v.text("name"),
		TimeZone: v.text("timeZone"),
		Hours:    v.readHours(),
		Holidays: v.readDates("holidays"),
		Workdays: v.readDates("workdays"),
		IfMatch:  cmp.Or(v.form.Get("etag"), aggregates.NoETag),
	}
	if id == "" {
		id = v.newID(func(id string) error {
			_, err := v.session.Calendar(v.ctx, id)
			return err
		})
	}
	if _, err := schedule.Zone(put.TimeZone); err != nil {
		v.faults["timeZone"] = v.t("There is no such time zone.")
	}
	if i := slices.IndexFunc(put.Workdays, func(date string) bool {
		_, isHoliday := slices.BinarySearch(put.Holidays, date)
		return isHoliday
	}); i >= 0 {
		v.faults["workdays"] = v.t("%s is among the holidays too.", put.Workdays[i])
	}
	err := v.checkFaults()
	if err == nil {
		_, err = v.session.PutCalendar(v.ctx, id, put)
	}
	if err != nil {
		v.refuse(err)
		return v.showCalendar()
	}
	return v.redirect("/calendars", phrase("Saved."))
}

func (v *visit) readHours() map[string][]string {
	week := map[string][]string{}
	for _, weekday := range calendar.Weekdays {
		hours := values.SplitList(v.text(weekday))
		if len(hours) == 0 {
			continue
		}
		for i := range hours {
			hours[i] = strings.ReplaceAll(hours[i], "：", ":")
		}
		week[weekday] = hours
		if _, err := calendar.Compile(&events.CalendarSaved{Hours: map[string][]string{weekday: hours}}); err != nil {
			v.faults[weekday] = v.t("Write hours like 09:00-12:00, 13:00-18:00. They must not overlap, or pass midnight.")
		}
	}
	if len(week) == 0 {
		v.faults[calendar.Weekdays[0]] = v.t("Give at least one day its hours.")
	}
	return week
}

var datesPattern = regexp.MustCompile(
	strings.ReplaceAll(`^#(?:\s*(?:\.\.|[-–~～至到]|to)\s*#)?$`, "#", `(\d{4}[-/.]\d\d?[-/.]\d\d?)`))

// readDates reads dates and ranges of them, and gives each day, in order.
func (v *visit) readDates(name string) (dates []string) {
	parse := func(text string) time.Time {
		date, _ := time.Parse("2006-1-2", strings.NewReplacer("/", "-", ".", "-").Replace(text)) // A wrong one is zero.
		return date
	}
	for _, part := range values.SplitList(v.text(name)) {
		var first, last time.Time
		if found := datesPattern.FindStringSubmatch(part); found != nil {
			first, last = parse(found[1]), parse(cmp.Or(found[2], found[1]))
		}
		if first.IsZero() || last.Before(first) || last.After(first.AddDate(1, 0, 0)) {
			v.faults[name] = v.t("“%s” is neither a date nor a range of up to a year.", part)
			return nil
		}
		for day := first; !day.After(last) && len(dates) <= calendar.MaxDates; day = day.AddDate(0, 0, 1) {
			dates = append(dates, day.Format(time.DateOnly))
		}
	}
	slices.Sort(dates)
	return dates
}

// writeDates joins days that follow each other into ranges, one on each line. A range ends with its year, since
// readDates takes no longer one.
func writeDates(dates []string) string {
	var lines []string
	var first, next string
	for _, date := range dates {
		if date == next && date[:4] == first[:4] {
			lines[len(lines)-1] = first + " ~ " + date
		} else {
			lines, first = append(lines, date), date
		}
		day, _ := time.Parse(time.DateOnly, date) // It has been saved.
		next = day.AddDate(0, 0, 1).Format(time.DateOnly)
	}
	return strings.Join(lines, "\n")
}

func (v *visit) deleteCalendar() error {
	if err := v.session.DeleteCalendar(v.ctx, v.id()); err != nil {
		return err
	}
	return v.redirect("/calendars", phrase("Deleted."))
}
