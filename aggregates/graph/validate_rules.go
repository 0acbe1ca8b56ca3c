package graph

import "github.com/flowledger/flowledger/model"

// rules checks a rule that names people.
func (s subject) rules(key string, rules model.Rules, mayBeChosen bool) {
	for _, rule := range rules {
		for _, user := range rule.UserIDs {
			s.id("a user id in "+key, user)
		}
		for _, group := range rule.GroupIDs {
			s.id("a group id in "+key, group)
		}
		for _, department := range rule.DepartmentIDs {
			s.id("a department id in "+key, department)
		}
		switch {
		case rule.ChosenAt != "" && !mayBeChosen:
			s.fail("bad_value", `%s cannot have "chosenAt"; only a task's candidate can, so name the people here`, key)
		case rule.ChosenAt == "" && len(rule.From) > 0:
			s.warn("unused_key", `"from" in %s has no effect without "chosenAt"; add that, or remove it`, key)
		case namesNobody(rule):
			s.warn("no_candidate", `an entry of %s names nobody; add "userIds", "groupIds", "expression" or "participant"`, key)
		}
		s.rules(key+".from", rule.From, false)
	}
}

func namesNobody(rule model.Rule) bool {
	return len(rule.UserIDs)+len(rule.GroupIDs)+len(rule.DepartmentIDs) == 0 &&
		rule.Expression+rule.GroupExpression == "" &&
		rule.Participant+rule.ChosenAt == ""
}
