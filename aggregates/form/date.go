package form

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/flowledger/flowledger/model"
)

// ParseMoment reads a value of type date, as its midnight in UTC, or of type datetime.
func ParseMoment(t model.FieldType, text string) (time.Time, bool) {
	if t == model.TypeDate {
		day, err := time.Parse(time.DateOnly, text)
		return day, err == nil
	}
	at, err := time.Parse(time.RFC3339, text)
	return at, err == nil && strictTime.MatchString(text)
}

// strictTime leaves out what package time takes and RFC 3339 does not: an hour of one digit, a comma for the point,
// and an offset of 24 hours or 60 minutes.
var strictTime = regexp.MustCompile(`T\d\d:[\d:.]+(Z|[+-]([01]\d|2[0-3]):[0-5]\d)$`)

// moment takes a date or a time in its own form, or in that of the field's pattern.
func (s *sheet) moment(f *field, value any) (held any, fits bool) {
	text, _ := value.(string)
	if _, ok := ParseMoment(f.Type, text); ok {
		return text, true
	}
	if normal, ok := FromLayout(f.Type, f.layout, text); ok {
		return normal, true
	}
	wanted := `a real day, written like "2026-03-01"`
	if f.Type == model.TypeDateTime {
		wanted = `a time written like "2026-03-01T09:00:00+08:00"`
	}
	if f.layout != "" {
		wanted += " or as " + f.DatePattern
	}
	s.wrongType(f, wanted, value)
	return nil, false
}

// FromLayout gives the date or datetime that a text in a [DateLayout] stands for. Without a zone, a time is in UTC.
func FromLayout(t model.FieldType, layout, text string) (string, bool) {
	at, err := time.Parse(layout, text)
	if t == model.TypeDate {
		return at.Format(time.DateOnly), layout != "" && err == nil
	}
	return at.Format(time.RFC3339Nano), layout != "" && err == nil
}

var (
	// patternPart is quoted text, or a run of one letter of a pattern.
	patternPart = regexp.MustCompile(`'[^']*'|y+|M+|d+|H+|h+|m+|s+|S+|a+|X+|Z+|[A-Za-z0-9]`)
	layoutParts = map[string]string{
		"yyyy": "2006", "yy": "06", "MMMM": "January", "MMM": "Jan", "MM": "01", "M": "1", "dd": "02", "d": "2",
		"HH": "15", "H": "15", "hh": "03", "h": "3", "mm": "04", "m": "4", "ss": "05", "s": "5", "SSS": "000", "a": "PM",
		"X": "Z07", "XX": "Z0700", "XXX": "Z07:00", "Z": "-0700",
	}
)

// DateLayout turns a date pattern as Java writes it, such as "dd/MM/yyyy", into a layout of package time, and says
// whether it has a time of day.
func DateLayout(pattern string) (layout string, hasTime bool, err error) {
	twelveHours := slices.Contains(patternPart.FindAllString(pattern, -1), "a")
	layout = patternPart.ReplaceAllStringFunc(pattern, func(part string) string {
		if part[0] == '\'' {
			return strings.Trim(part, "'")
		}
		if part[0] == 'h' || part[0] == 'H' {
			hasTime = true
			if !twelveHours {
				return layoutParts["HH"]
			}
		}
		if layoutParts[part] == "" {
			err = fmt.Errorf(`%q has no meaning in it; write one like "dd/MM/yyyy" or "yyyy-MM-dd HH:mm"`, part)
		}
		return layoutParts[part]
	})
	if err != nil {
		return "", false, err
	}
	return layout, hasTime, nil
}
