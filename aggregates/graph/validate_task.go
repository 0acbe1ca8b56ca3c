package graph

import (
	"net/url"
	"strconv"
	"strings"

	"github.com/flowledger/flowledger/aggregates/schedule"
	"github.com/flowledger/flowledger/model"
)

func checkTask(s subject, n *Node) {
	if len(n.Candidate) == 0 && n.Assignee == "" && n.IfNobody == "" {
		s.warn("no_candidate", `only admins can work on it; add "candidate" to say who else may`)
	}
	s.rules("candidate", n.Candidate, true)
	s.rules("cc", n.CC, false)
	oneOf(s, "mode", n.Mode, model.Any, model.All, model.Sequence, model.Vote)
	oneOf(s, "ifNobody", n.IfNobody, model.Skip, model.Admins)
	if n.Mode != "" && n.Mode != model.Any && (n.Count != model.Count{} || n.Assignee != "") {
		s.warn("unused_key", `"count" and "assignee" have no effect in mode %.60q; remove them, or use mode "any"`, n.Mode)
	}
	s.count(n.Count)
	s.quorum(n)
	if n.Deadline != nil {
		s.deadline(n)
	}
	if n.Form != nil {
		s.form(n.Form)
	}
	for _, id := range choosers(n.Node) {
		if at := s.v.g.nodes[id]; at == nil {
			s.fail("unknown_node", "chosenAt is %.130q, but there is no such node; name an earlier task, or the start", id)
		} else if at == n || at.Type != model.Task && at != s.v.g.Top.Start {
			s.fail("bad_value",
				"chosenAt is %.130q, where nobody can choose for it; name an earlier task, or the model's own start", id)
		}
	}
}

func (s subject) rules(key string, rules model.Rules, mayBeChosen bool) {
	for _, rule := range rules {
		for _, user := range rule.UserIDs {
			s.id("a user id in "+key, user)
		}
		for _, group := range rule.GroupIDs {
			s.id("a group id in "+key, group)
		}
		switch {
		case rule.ChosenAt != "" && !mayBeChosen:
			s.fail("bad_value", `%s cannot have "chosenAt"; only a task's candidate can, so name the people here`, key)
		case rule.ChosenAt == "" && len(rule.From) > 0:
			s.warn("unused_key", `"from" in %s has no effect without "chosenAt"; add that, or remove it`, key)
		case len(rule.UserIDs)+len(rule.GroupIDs) == 0 && rule.Expression+rule.GroupExpression == "" && rule.Participant+rule.ChosenAt == "":
			s.warn("no_candidate", `an entry of %s names nobody; add "userIds", "groupIds", "expression" or "participant"`, key)
		}
		s.rules(key+".from", rule.From, false)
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

func (s subject) quorum(n *Node) {
	if n.Quorum == "" {
		return
	}
	digits, share := strings.CutSuffix(string(n.Quorum), "%")
	number, err := strconv.ParseFloat(digits, 64)
	if !share {
		_, err = strconv.Atoi(digits)
	}
	if valid := err == nil && number > 0 && (!share || number <= 100); !valid {
		s.fail("bad_value", `quorum is %.60q; write a number of approvals like 2, or a share up to "100%%"`, n.Quorum)
	}
	if n.Mode != model.Vote {
		s.warn("unused_key", `"quorum" has no effect unless mode is "vote"; set that, or remove it`)
	}
}

func (s subject) deadline(n *Node) {
	d := n.Deadline
	if d.ChosenAt == "" {
		s.exactlyOne([]string{"deadline.after", "deadline.at"}, d.After != "", d.At != "")
		if d.Min != "" || d.Max != "" {
			s.warn("unused_key", `deadline.min and deadline.max have no effect without "chosenAt"; add that, or remove them`)
		}
	}
	s.duration("deadline.after", d.After)
	s.duration("deadline.min", d.Min)
	s.duration("deadline.max", d.Max)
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

func (s subject) form(form *model.Form) {
	checkFields(form.Fields, "field", func(int) subject { return s })
	filled := strings.NewReplacer("{instanceId}", "x", "{workItemId}", "x", "{businessKey}", "x")
	address, err := url.Parse(filled.Replace(form.URL))
	if err != nil || address.Scheme != "" && address.Scheme != "http" && address.Scheme != "https" {
		s.fail("bad_value",
			`form.url is %.80q; write an address that begins with "https://" or "http://", or a relative one`, form.URL)
	}
}
