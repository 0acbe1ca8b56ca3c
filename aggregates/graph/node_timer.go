package graph

import "github.com/flowledger/flowledger/model"

// Timer waits for a time. A valid one has exactly one of After, At, Every, Cron and Cycle.
type Timer struct {
	defaults
	After, Every   model.Duration
	At, Cycle      model.Expression
	Cron, TimeZone string
	Times          int
	Calendar       string
}

var timerType = nodeType{
	keys: "after at every cron cycle timeZone times calendar",
	read: func(n *model.Node) Spec {
		return &Timer{
			After: n.After, At: n.At, Every: n.Every, Cron: n.Cron, TimeZone: n.TimeZone, Times: n.Times,
			Calendar: n.Calendar, Cycle: n.Cycle,
		}
	},
	watches: true,
	setsOff: waits,
}

// Repeats reports whether it has a time after the first.
func (t *Timer) Repeats() bool { return t.Every != "" || t.Cron != "" || t.Cycle != "" }

func (t *Timer) expressions(visit visitor) {
	visit.optional("at", t.At)
	visit.optional("cycle", t.Cycle)
}

func (t *Timer) check(s subject, _ *Node) {
	s.exactlyOne([]string{"after", "at", "every", "cron", "cycle"},
		t.After != "", t.At != "", t.Every != "", t.Cron != "", t.Cycle != "")
	s.duration("after", t.After)
	s.repetition(t.Every, t.Cron, t.TimeZone, t.Times)
	s.calendar("calendar", t.Calendar, t.After, t.Every)
	if t.Calendar != "" && t.Cron != "" {
		s.warn("unused_key", `"calendar" has no effect with "cron"; remove it, or use "every"`)
	}
}
