package graph

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/flowledger/flowledger/aggregates/form"
	"github.com/flowledger/flowledger/aggregates/schedule"
	"github.com/flowledger/flowledger/model"
)

// Task waits for people.
type Task struct {
	Candidate, CC  model.Rules
	Assignee       model.Expression
	Mode           model.Mode
	Count          model.Count
	Quorum         model.Quorum
	IfNobody       model.IfNobody
	ExcludeStarter bool
	NoReject       bool
	IfRepeated     model.IfRepeated
	IfStarter      model.IfStarter
	DistinctFrom   []string
	Form           *model.Form
	Deadline       *model.Deadline
	Remind         *model.Remind

	formBytes int
	fields    *form.Form
}

var taskType = nodeType{
	keys: "candidate assignee mode count quorum ifNobody excludeStarter form cc deadline " +
		"ifRepeated ifStarter distinctFrom remind noReject",
	read: func(n *model.Node) Spec {
		return &Task{
			Candidate: n.Candidate, Assignee: n.Assignee, Mode: n.Mode, Count: n.Count, Quorum: n.Quorum,
			IfNobody: n.IfNobody, ExcludeStarter: n.ExcludeStarter, Form: n.Form, CC: n.CC, Deadline: n.Deadline,
			IfRepeated: n.IfRepeated, IfStarter: n.IfStarter, DistinctFrom: n.DistinctFrom, Remind: n.Remind,
			NoReject: n.NoReject, formBytes: jsonBytes(n.Form),
		}
	},
	repeats: true,
	setsOff: waits,
}

// Task is the node's Spec, or nil if it is no task.
func (n *Node) Task() *Task {
	task, _ := n.Spec.(*Task)
	return task
}

// Personal reports whether each of its people gets an item of their own.
func (t *Task) Personal() bool { return t.Mode != "" && t.Mode != model.Any }

func (t *Task) expressions(visit visitor) {
	visit.optional("assignee", t.Assignee)
	visit.rules("candidate", t.Candidate)
	visit.rules("cc", t.CC)
	if t.Deadline != nil {
		visit.optional("deadline.at", t.Deadline.At)
		visit.rules("deadline.to", t.Deadline.To)
	}
}

func (t *Task) gives(_ *Node, outcome model.Outcome) bool {
	expires := t.Deadline != nil && t.Deadline.Then == model.ThenExpire
	rejects := !t.NoReject || t.Deadline != nil && t.Deadline.Then == model.ThenReject
	return outcome == model.Reject && rejects || outcome == model.Timeout && expires
}

// choosers gives, once each, the ids of the nodes at which something of a task is chosen.
func (t *Task) choosers() []string {
	ids := []string{t.Count.ChosenAt}
	if t.Deadline != nil {
		ids = append(ids, t.Deadline.ChosenAt)
	}
	for _, rule := range t.Candidate {
		ids = append(ids, rule.ChosenAt)
	}
	slices.Sort(ids)
	return slices.DeleteFunc(slices.Compact(ids), func(id string) bool { return id == "" })
}

func (t *Task) check(s subject, n *Node) {
	if len(t.Candidate) == 0 && t.Assignee == "" && t.IfNobody == "" {
		s.warn("no_candidate", `only admins can work on it; add "candidate" to say who else may`)
	}
	s.rules("candidate", t.Candidate, true)
	s.rules("cc", t.CC, false)
	oneOf(s, "mode", t.Mode, model.Any, model.All, model.Sequence, model.Vote)
	oneOf(s, "ifNobody", t.IfNobody, model.Skip, model.Admins)
	if t.Personal() && (t.Count != model.Count{} || t.Assignee != "") {
		s.warn("unused_key", `"count" and "assignee" have no effect in mode %.60q; remove them, or use mode "any"`, t.Mode)
	}
	s.asking(t, n)
	s.count(t.Count)
	s.quorum(t)
	if t.Deadline != nil {
		s.deadline(t.Deadline, n)
	}
	if t.Remind != nil {
		s.remind(t.Remind)
	}
	if t.Form != nil {
		s.form(t.Form)
		s.taskFields(t)
	}
	for _, id := range t.choosers() {
		if at := s.v.g.nodes[id]; at == nil {
			s.fail("unknown_node", "chosenAt is %.130q, but there is no such node; name an earlier task, or the start", id)
		} else if at == n || at.Type != model.Task && at != s.v.g.Top.Start {
			s.fail("bad_value",
				"chosenAt is %.130q, where nobody can choose for it; name an earlier task, or the model's own start", id)
		}
	}
}

func (s subject) count(count model.Count) {
	s.notNegative("count", count.Fixed)
	s.notNegative("count.min", count.Min)
	s.notNegative("count.max", count.Max)
	if count.Max > 0 && count.Min > count.Max {
		s.fail("bad_value", "count.min is above count.max; swap them")
	}
	s.require("count.chosenAt", count.ChosenAt != "" || count.Min == 0 && count.Max == 0,
		"the node at which the count is chosen")
}

func (s subject) quorum(t *Task) {
	if t.Quorum == "" {
		return
	}
	digits, share := strings.CutSuffix(string(t.Quorum), "%")
	number, err := strconv.ParseFloat(digits, 64)
	if !share {
		_, err = strconv.Atoi(digits)
	}
	if valid := err == nil && number > 0 && (!share || number <= 100); !valid {
		s.fail("bad_value", `quorum is %.60q; write a number of approvals like 2, or a share up to "100%%"`, t.Quorum)
	}
	if t.Mode != model.Vote {
		s.warn("unused_key", `"quorum" has no effect unless mode is "vote"; set that, or remove it`)
	}
}

func (s subject) deadline(d *model.Deadline, n *Node) {
	if d.ChosenAt == "" {
		s.exactlyOne([]string{"deadline.after", "deadline.at"}, d.After != "", d.At != "")
		if d.Min != "" || d.Max != "" {
			s.warn("unused_key", `deadline.min and deadline.max have no effect without "chosenAt"; add that, or remove them`)
		}
	}
	s.duration("deadline.after", d.After)
	s.duration("deadline.min", d.Min)
	s.duration("deadline.max", d.Max)
	s.calendar("deadline.calendar", d.Calendar, d.After, d.Min, d.Max)
	shortest, _ := schedule.ParseDuration(d.Min)
	if longest, err := schedule.ParseDuration(d.Max); err == nil && shortest > longest {
		s.fail("bad_duration", "deadline.min is longer than deadline.max; swap them")
	}
	oneOf(s, "deadline.then", d.Then, model.ThenFlag, model.ThenExpire, model.ThenApprove, model.ThenReject,
		model.ThenEscalate)
	s.rules("deadline.to", d.To, false)
	if d.Then == model.ThenEscalate {
		s.require("deadline.to", len(d.To) > 0, "the people who take over")
	} else if len(d.To) > 0 {
		s.warn("unused_key", `deadline.to has no effect unless "then" is "escalate"; set that, or remove it`)
	}
	if d.Then == model.ThenExpire && !n.hasLine(model.Timeout) {
		s.warn("dead_end",
			`its deadline expires, but no line is for that, so it would be an incident; add a line with "on": "timeout"`)
	}
}

func (s subject) remind(r *model.Remind) {
	s.require("remind.every", r.Every != "", `the time between reminders, such as "24h"`)
	s.duration("remind.every", r.Every)
	s.notNegative("remind.times", r.Times)
	s.calendar("remind.calendar", r.Calendar, r.Every)
	every, err := schedule.ParseDuration(r.Every)
	if err == nil && every == 0 {
		s.fail("bad_duration", `remind.every is no time at all; write one such as "24h"`)
	}
}

func (s subject) form(form *model.Form) {
	filled := strings.NewReplacer("{instanceId}", "x", "{workItemId}", "x", "{businessKey}", "x")
	address, err := url.Parse(filled.Replace(form.URL))
	if err != nil || address.Scheme != "" && address.Scheme != "http" && address.Scheme != "https" {
		s.fail("bad_value",
			`form.url is %.80q; write an address that begins with "https://" or "http://", or a relative one`, form.URL)
	}
}
