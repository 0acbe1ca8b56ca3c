package bpmn

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/flowledger/flowledger/aggregates/schedule"
	"github.com/flowledger/flowledger/internal/formats/bpmn/juel"
	"github.com/flowledger/flowledger/internal/formats/foreign"
	"github.com/flowledger/flowledger/internal/formats/foreign/term"
	"github.com/flowledger/flowledger/model"
)

// timing is when a timer fires. It has one of at, every, cron and cycle.
type timing struct {
	at, cycle model.Expression
	// until is the end of a trigger.
	until string
	fixed time.Time
	every model.Duration
	cron  string
	// times is 1 for a plain duration, and 0 for no limit.
	times int
}

func (b *body) timer(node *model.Node, definition *element, repeats bool) error {
	t, err := b.timing(node.ID, definition, false)
	if err != nil {
		t = timing{at: foreign.Untranslated}
	}
	node.Type, node.At, node.Cron, node.Cycle = model.Timer, t.at, t.cron, t.cycle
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
	case t.at == "" && t.cycle == "":
		return model.Trigger{Every: t.every, Cron: t.cron, Times: t.times, Until: t.until}, nil
	case t.fixed.IsZero():
		return model.Trigger{}, errors.New(
			"a timer start event has no variables to work out its time from; write the time out",
		)
	}
	return model.Trigger{At: t.fixed.Format(time.RFC3339Nano)}, nil
}

func (b *body) timing(node string, definition *element, isTrigger bool) (timing, error) {
	if calendar := definition.setting("businessCalendarName"); calendar != "" {
		return timing{}, fmt.Errorf("the business calendar %.40q is Java code; have a worker put the time in a variable",
			calendar)
	}
	for e := range definition.all(standard, "timeDate", "timeDuration", "timeCycle") {
		if e.text() == "" {
			continue
		}
		if e.name == "timeCycle" {
			return b.cycle(node, e, isTrigger)
		}
		value, err := b.translate("the "+e.name, e.text())
		text, isFixed := value.Text()
		switch {
		case err != nil:
			return timing{}, err
		case strings.Contains(e.text(), "}/P"), isFixed && strings.Contains(text, "/"):
			return timing{cycle: value.Expression()}, nil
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

func (b *body) cycle(node string, e *element, isTrigger bool) (timing, error) {
	text, end := e.text(), e.setting("endDate")
	if end != "" && strings.HasPrefix(text, "R") {
		text, end = text+"/"+end, ""
	}
	if end != "" && !isTrigger {
		return timing{}, fmt.Errorf(
			"the cycle %.60q has an end date, which cannot run here; give it a number of repeats instead",
			text,
		)
	}
	written, err := b.translate("the timeCycle", text)
	if err != nil || juel.IsDynamic(text) {
		return timing{cycle: written.Expression()}, err
	}
	cycle, err := schedule.ParseCycle(text)
	if cycle.Cron != "" {
		b.Warn(foreign.Assumed, node, e.line, "the schedule %.60q runs in UTC, not in the server's time zone", text)
	}
	switch {
	case err != nil:
		return timing{}, err
	case !cycle.Start.IsZero() && isTrigger:
		return timing{}, fmt.Errorf(
			"the cycle %.60q has a start date, which cannot run here; use a cron schedule or a timeDate",
			text,
		)
	case !cycle.Start.IsZero() || !cycle.End.IsZero() && !isTrigger:
		return timing{cycle: written.Expression()}, nil
	case !cycle.End.IsZero():
		end = cycle.End.Format(time.RFC3339)
	}
	return timing{every: cycle.Every, cron: cycle.Cron, times: cycle.Times, until: end}, nil
}
