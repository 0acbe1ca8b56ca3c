// Package schedule reads durations, moments and cron schedules. It has no
// clock: the caller says what time it is.
package schedule

import (
	"fmt"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/flowledger/flowledger/model"
)

const (
	day  = 24 * time.Hour
	year = 365 * day

	amount = `(\d{1,20}(?:[.,]\d{1,20})?)`
)

var (
	isoDuration = regexp.MustCompile(
		strings.ReplaceAll(`^P(?:#Y)?(?:#M)?(?:#W)?(?:#D)?(?:T(?:#H)?(?:#M)?(?:#S)?)?$`, "#", amount),
	)
	isoUnits = [...]time.Duration{year, year / 12, 7 * day, day, time.Hour, time.Minute, time.Second}
)

// ParseDuration reads ISO 8601 ("PT48H") or Go style ("48h"). A day is 24
// hours, a year 365 days, and a month a twelfth of that.
func ParseDuration(duration model.Duration) (time.Duration, error) {
	text := strings.TrimSpace(string(duration))
	if strings.HasPrefix(text, "-") {
		return 0, fmt.Errorf("the duration %.60q is negative; leave out the minus sign", text)
	}
	if parsed, err := time.ParseDuration(text); err == nil {
		return parsed, nil
	}
	parts := isoDuration.FindStringSubmatch(text)
	if parts == nil || text == "P" || strings.HasSuffix(text, "T") {
		return 0, fmt.Errorf(`%.60q is not a duration; write it like "PT48H", "P2D" or "90m", up to 292 years`, text)
	}
	total := new(big.Rat)
	for i, unit := range isoUnits {
		if part, ok := new(big.Rat).SetString(strings.Replace(parts[i+1], ",", ".", 1)); ok {
			total.Add(total, part.Mul(part, big.NewRat(int64(unit), 1)))
		}
	}
	nanoseconds := new(big.Int).Quo(total.Num(), total.Denom())
	if !nanoseconds.IsInt64() {
		return 0, fmt.Errorf("the duration %.60q is too long; the most is %d years", text, math.MaxInt64/int64(year))
	}
	return time.Duration(nanoseconds.Int64()), nil
}

var calendarPart = regexp.MustCompile(`^\s*P(?:(\d+)Y)?(?:(\d+)M)?`)

// After is the time a duration later. Whole years and months are those of the
// calendar, in UTC, and end on the last day of a month that is too short.
func After(from time.Time, duration model.Duration) (time.Time, error) {
	length, err := ParseDuration(duration)
	if err != nil {
		return time.Time{}, err
	}
	months := 0
	if parts := calendarPart.FindStringSubmatch(string(duration)); parts != nil {
		years, _ := strconv.Atoi(parts[1])
		months, _ = strconv.Atoi(parts[2])
		months += 12 * years
	}
	from = from.UTC()
	later := from.AddDate(0, months, 0)
	if later.Day() != from.Day() {
		later = later.AddDate(0, 0, -later.Day())
	}
	return later.Add(length - time.Duration(months)*(year/12)), nil
}

var momentLayouts = [...]string{
	time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04Z07:00", "2006-01-02T15:04Z0700",
	"2006-01-02T15:04:05Z07", "2006-01-02 15:04:05Z07:00",
	"2006-01-02T15:04:05", "2006-01-02T15:04", time.DateTime, "2006-01-02 15:04", time.DateOnly,
}

// ParseMoment reads an RFC 3339 time, a time without a zone or a date (both in
// UTC), or a duration from now. The result is in UTC.
func ParseMoment(text string, now time.Time) (time.Time, error) {
	const cure = `give a time like "2030-01-31T09:00:00Z", a date, or a duration like "PT4H"`
	text = strings.TrimSpace(text)
	for _, layout := range momentLayouts {
		moment, err := time.ParseInLocation(layout, text, time.UTC)
		// An offset can carry a time out of the years that RFC 3339 can write.
		moment = moment.UTC()
		if err == nil && moment.Year() >= 0 && moment.Year() <= 9999 {
			return moment, nil
		}
	}
	moment, err := After(now, model.Duration(text))
	if err != nil {
		return time.Time{}, fmt.Errorf("%.60q is not a time; %s", text, cure)
	}
	return moment, nil
}
