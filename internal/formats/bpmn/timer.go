package bpmn

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/flowledger/flowledger/aggregates/schedule"
	"github.com/flowledger/flowledger/internal/formats/bpmn/juel"
	"github.com/flowledger/flowledger/internal/formats/foreign"
	"github.com/flowledger/flowledger/internal/formats/foreign/term"
	"github.com/flowledger/flowledger/model"
)

// timing is when a timer fires. It has one of at, every and cron.
type timing struct {
	at    model.Expression
	fixed time.Time
	every model.Duration
	cron  string
	// times is 1 for a plain duration, and 0 for no limit.
	times int
}

func (b *body) timer(node *model.Node, definition *element, repeats bool) error {
	t, err := b.timing(node.ID, definition, repeats)
	if err != nil {
		t = timing{at: foreign.Untranslated}
	}
	node.Type, node.At, node.Cron = model.Timer, t.at, t.cron
	if repeats && t.times != 1 {
		node.Every, node.Times = t.every, t.times
	} else {
		node.After = t.every
	}
	return err
}

func (b *body) timerTrigger(node string, definition *element) (model.Trigger, error) {
	t, err := b.timing(node, definition, true)
	switch {
	case err != nil:
		return model.Trigger{}, err
	case t.at == "":
		return model.Trigger{Every: t.every, Cron: t.cron, Times: t.times}, nil
	case t.fixed.IsZero():
		return model.Trigger{}, errors.New(
			"a timer start event has no variables to work out its time from; write the time out",
		)
	}
	return model.Trigger{At: t.fixed.Format(time.RFC3339Nano)}, nil
}

func (b *body) timing(node string, definition *element, repeats bool) (timing, error) {
	if calendar := definition.setting("businessCalendarName"); calendar != "" {
		return timing{}, fmt.Errorf("the business calendar %.40q is Java code; have a worker put the time in a variable",
			calendar)
	}
	for e := range definition.all(standard, "timeDate", "timeDuration", "timeCycle") {
		if e.text() == "" {
			continue
		}
		if e.name == "timeCycle" {
			return b.cycle(node, e, repeats)
		}
		value, err := translate("the "+e.name, e.text())
		text, isFixed := value.Text()
		switch {
		case err != nil:
			return timing{}, err
		case strings.Contains(e.text(), "}/P"), isFixed && strings.Contains(text, "/"):
			return timing{}, fmt.Errorf("the interval %.60q cannot run here; give one time or one duration", e.text())
		case !isFixed:
			return timing{at: value.Expression()}, nil
		case e.name == "timeDuration":
			return timing{every: model.Duration(text), times: 1}, nil
		}
		return b.date(node, e.line, text)
	}
	return timing{}, errors.New("the timer does not say when it fires; give it a timeDate, timeDuration or timeCycle")
}

var zoned = regexp.MustCompile(`T.*[Z+-]`)

func (b *body) date(node string, line int, text string) (timing, error) {
	moment, err := schedule.ParseMoment(text, time.Time{})
	if err != nil || strings.HasPrefix(text, "P") {
		return timing{}, &term.SyntaxError{
			Message: fmt.Sprintf(`%.60q is not a date; write it like "2030-01-31T09:00:00Z"`, text),
		}
	}
	if !zoned.MatchString(text) {
		b.Warn(foreign.Assumed, node, line, "%q has no time zone, so it is read as UTC; add an offset if another is meant",
			text)
	}
	return timing{at: term.Constant(moment.Format(time.RFC3339Nano)).Expression(), fixed: moment, times: 1}, nil
}

// repetition is ISO 8601's R[times]/[start/]duration[/end].
var repetition = regexp.MustCompile(`^R(\d{0,9})/(?:([^P/][^/]*)/)?(P[^/]*)(?:/(.+))?$`)

func (b *body) cycle(node string, e *element, repeats bool) (timing, error) {
	text, end := e.text(), e.setting("endDate")
	var t timing
	if parts := repetition.FindStringSubmatch(text); parts != nil && !juel.IsDynamic(parts[2]+parts[3]) {
		t.every = model.Duration(parts[3])
		t.times, _ = strconv.Atoi(parts[1])
		end += parts[4]
		switch {
		case parts[1] != "" && t.times == 0:
			return t, fmt.Errorf("the cycle %.60q never fires; remove the timer", text)
		case parts[2] != "":
			return t, fmt.Errorf("the cycle %.60q has a start date, which cannot run here; use a cron schedule or a timeDate",
				text)
		}
	} else {
		cron, err := fixed("the timeCycle", text)
		if err == nil {
			t.cron, err = quartz(cron)
		}
		if err != nil {
			return t, err
		}
		b.Warn(foreign.Assumed, node, e.line, "the schedule %.60q runs in UTC, not in the server's time zone", text)
	}
	switch {
	case end == "":
	case repeats && t.times != 1:
		return t, fmt.Errorf("the cycle %.60q has an end date, which cannot run here; give it a number of repeats instead",
			text)
	default:
		b.Warn(foreign.Dropped, node, e.line, "the end date of a cycle that fires only once is dropped")
	}
	return t, nil
}

// weekday matches a day's number, and takes along what marks a step or an ordinal.
var weekday = regexp.MustCompile(`[/#]?\d+`)

// quartz rewrites a Quartz schedule, whose Sunday is 1 and which may end in a year.
func quartz(text string) (string, error) {
	fields := strings.Fields(text)
	if len(fields) == 7 && fields[6] == "*" {
		fields = fields[:6]
	}
	if len(fields) != 6 {
		return "", fmt.Errorf(
			`the cycle %.60q cannot run here; write it like "R3/PT1H", or as six cron fields with seconds first and no year`,
			text)
	}
	fields[5] = weekday.ReplaceAllStringFunc(fields[5], func(number string) string {
		if day, err := strconv.Atoi(number); err == nil {
			return strconv.Itoa(day - 1)
		}
		return number
	})
	return strings.ReplaceAll(strings.Join(fields, " "), "?", "*"), nil
}
