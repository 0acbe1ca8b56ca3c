package console

import (
	"net/http"
	"regexp"
	"sync"
	"time"

	"github.com/flowledger/flowledger/internal/text/readable"
	"github.com/flowledger/flowledger/internal/text/translate"
)

var (
	// zoneName admits one spelling of each zone, which bounds the cache.
	zoneName = regexp.MustCompile(`^[A-Z][\w+-]*(/[A-Z][\w+-]*){0,2}$`)
	zones    sync.Map
)

// zoneOf is the browser's time zone, or UTC.
func zoneOf(r *http.Request) *time.Location {
	cookie, err := r.Cookie(zoneCookie)
	if err != nil || !zoneName.MatchString(cookie.Value) {
		return time.UTC
	}
	if zone, known := zones.Load(cookie.Value); known {
		return zone.(*time.Location)
	}
	zone, err := time.LoadLocation(cookie.Value)
	if err != nil {
		return time.UTC
	}
	zones.Store(cookie.Value, zone)
	return zone
}

// timestamp is a time.Time or a pointer to one.
type timestamp interface {
	In(*time.Location) time.Time
}

// shownTime is one time for a machine, to the second, to the minute, and as people say it.
type shownTime struct{ Machine, Exact, Short, Relative string }

func (v *visit) when(stamp timestamp) shownTime {
	at, now := stamp.In(v.zone), v.Now().In(v.zone)
	day, year := "2 Jan", "2 Jan 2006"
	if v.language == translate.Chinese {
		day, year = "1月2日", "2006年1月2日"
	}
	if at.Year() != now.Year() {
		day = year
	}
	shown := shownTime{
		Machine: at.Format(time.RFC3339), Exact: at.Format(time.DateTime + " MST"), Short: at.Format(day + " 15:04"),
	}
	switch since := now.Sub(at); {
	case since.Abs() < time.Minute:
		shown.Relative = v.t("just now")
	case since.Abs() > 14*24*time.Hour:
		shown.Relative = at.Format(day)
	case since > 0:
		shown.Relative = v.t("%s ago", v.roughly(since))
	default:
		shown.Relative = v.t("in %s", v.roughly(-since))
	}
	return shown
}

func (v *visit) roughly(length time.Duration) string {
	switch {
	case length < time.Hour:
		return v.t("%d min", length/time.Minute)
	case length < 48*time.Hour:
		return v.t("%d h", length/time.Hour)
	}
	return v.t("%d days", length/(24*time.Hour))
}

// exactly is for bounds, which rounding would misstate.
func (v *visit) exactly(length time.Duration) string { return readable.Duration(v.language, length) }
