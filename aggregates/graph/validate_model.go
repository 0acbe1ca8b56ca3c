package graph

import (
	"fmt"
	"slices"
	"time"

	"github.com/flowledger/flowledger/aggregates/schedule"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/model"
)

func (v *validator) checkModel() {
	m := v.g.Model
	if len(v.g.Nodes) > model.MaxNodes {
		v.atModel().misshape("too_large",
			"it has %d nodes and the most is %d; move parts into definitions of their own and call them",
			len(v.g.Nodes), model.MaxNodes)
	}
	if m.ID != "" {
		v.atKey("id").id("the definition id", m.ID)
	}
	if m.Package != "" {
		v.atKey("package").id("the package id", m.Package)
	}
	if _, err := values.Normalize(m.Variables); err != nil {
		v.atKey("variables").fail("bad_value", "%v", err)
	}
	entry := func(key string) func(int) subject {
		return func(i int) subject { return v.atKey(fmt.Sprintf("%s[%d]", key, i)) }
	}
	checkFields(m.Inputs, "input", entry("inputs"))
	checkFields(m.Outputs, "output", entry("outputs"))
	v.atKey("inputs").noCircle(v.g.inputs)
	checkRules(m.Checks, v.g.inputs.Has, entry("checks"))
	visitor(v.atKey("title").expression).optional("title", m.Title)
	v.checkWithdrawUntil()
	v.checkLeaks()
	starters := v.atKey("starters")
	visitor(starters.expression).rules("starters", m.Starters)
	starters.rules("starters", m.Starters, false)
	for i, trigger := range m.Triggers {
		entry("triggers")(i).trigger(trigger)
	}
}

func (s subject) moment(key, written string) {
	_, err := schedule.ParseMoment(written, time.Time{})
	if _, notDuration := schedule.ParseDuration(model.Duration(written)); written != "" && err != nil ||
		notDuration == nil {
		s.fail("bad_value", `%s is %.60q; write a time like "2030-01-31T09:00:00Z"`, key, written)
	}
}

func (s subject) trigger(t model.Trigger) {
	s.exactlyOne([]string{"message", "cron", "every", "at"}, t.Message != "", t.Cron != "", t.Every != "", t.At != "")
	s.repetition(t.Every, t.Cron, t.TimeZone, t.Times)
	s.moment("at", t.At)
	s.moment("until", t.Until)
	if t.Node != "" {
		if n := s.v.g.nodes[t.Node]; n == nil {
			s.misshape("unknown_node", "node is %.130q, but there is no such node; name one of the top level", t.Node)
		} else if n.Parent != nil || n.Watches() {
			s.misshape("bad_value",
				"an instance cannot begin at %.130q; name a node of the top level that is not attached or listening", t.Node)
		}
	}
	m := s.v.g.Model
	needed := slices.IndexFunc(m.Inputs,
		func(f model.Field) bool {
			return f.Required && f.Default == nil && f.When == "" && f.Value == "" && m.Variables[f.Name] == nil
		})
	if needed >= 0 && (t.Cron != "" || t.Every != "" || t.At != "") {
		s.fail("bad_trigger", "a timed trigger cannot supply the required input %.130q; give the input a default",
			m.Inputs[needed].Name)
	}
}

// repetition checks the keys that triggers and timers share.
func (s subject) repetition(every model.Duration, cron, zone string, times int) {
	s.duration("every", every)
	s.notNegative("times", times)
	if times > 0 && every == "" && cron == "" {
		s.warn("unused_key", `"times" has no effect without "every" or "cron"; remove it`)
	}
	if cron == "" {
		if zone != "" {
			s.warn("unused_key", `"timeZone" has no effect without "cron"; remove it`)
		}
		return
	}
	parsed, err := schedule.ParseCron(cron, zone)
	if err != nil {
		s.fail("bad_cron", "%v", err)
	} else if parsed.Next(time.Unix(0, 0)).IsZero() {
		s.fail("bad_cron", "the schedule %q names a day that never comes; correct the day or the month", cron)
	}
}
