package bpmn

import (
	"cmp"
	"errors"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/flowledger/flowledger/internal/formats/bpmn/juel"
	"github.com/flowledger/flowledger/internal/formats/foreign"
	"github.com/flowledger/flowledger/internal/formats/foreign/term"
	"github.com/flowledger/flowledger/model"
)

func (b *body) userTask(s *step) error {
	e := s.element
	b.userTasks[s.ID] = s
	s.Type, s.NoReject = model.Task, !b.options.ApproveReject
	if key, fields := e.setting("formKey"), b.fields(e); key != "" || len(fields) > 0 {
		s.Form = &model.Form{URL: formURL(key), Key: key, Fields: fields}
	}
	if juel.IsDynamic(s.Name) {
		b.Warn(foreign.Assumed, s.ID, e.line, "expressions in a task's name are shown as they are written")
	}
	err := cmp.Or(b.people(s), b.dueDate(s))
	obeyListeners(s)
	return err
}

// formURL gives a formKey that a browser can follow. Others, such as
// "embedded:app:leave.html", name forms that only the other engine has.
func formURL(key string) string {
	address, err := url.Parse(key)
	if err == nil && !juel.IsDynamic(key) && slices.Contains([]string{"", "http", "https"}, address.Scheme) {
		return key
	}
	return ""
}

func (b *body) people(s *step) (err error) {
	e := s.element
	s.Candidate, err = b.rules(e.setting("candidateUsers"), e.setting("candidateGroups"))
	if err != nil {
		return err
	}
	assignee := e.setting("assignee")
	for role := range e.all(standard, "potentialOwner", "humanPerformer", "performer") {
		switch source := assignment(role); {
		case source == "" || role.name == "performer":
			b.Warn(foreign.Dropped, s.ID, role.line,
				"the <%s> is dropped; only a humanPerformer or potentialOwner with a formalExpression names people",
				role.name)
		case role.name == "potentialOwner":
			more, err := b.owners(source)
			if err != nil {
				return err
			}
			s.Candidate = append(s.Candidate, more...)
		case assignee != "" && assignee != source:
			return errors.New("the task has two assignees; keep the attribute or one humanPerformer")
		default:
			assignee = source
		}
	}
	if assignee == "$INITIATOR" {
		s.Assignee = term.Builtin(term.String, "starter").Expression()
	} else if assignee != "" {
		var person term.Term
		person, err = b.translate("the assignee", assignee)
		s.Assignee = person.Expression()
	}
	computed := func(rule model.Rule) bool { return rule.Expression != "" || rule.GroupExpression != "" }
	if juel.IsDynamic(assignee) || slices.ContainsFunc(s.Candidate, computed) {
		s.IfNobody = model.Admins
	}
	return err
}

func assignment(role *element) string {
	return role.child("resourceAssignmentExpression").child("formalExpression").text()
}

// rules reads lists of users and of groups, with commas between their entries.
func (b *body) rules(users, groups string) (model.Rules, error) {
	userIDs, userLists, err := b.ids("the list of users", users)
	if err != nil {
		return nil, err
	}
	groupIDs, groupLists, err := b.ids("the list of groups", groups)
	if err != nil {
		return nil, err
	}
	var all model.Rules
	if len(userIDs)+len(groupIDs) > 0 {
		all = append(all, model.Rule{UserIDs: userIDs, GroupIDs: groupIDs})
	}
	for _, list := range userLists {
		all = append(all, model.Rule{Expression: list})
	}
	for _, list := range groupLists {
		all = append(all, model.Rule{GroupExpression: list})
	}
	return all, nil
}

func (b *body) ids(what, source string) (written []string, computed []model.Expression, err error) {
	entries, err := b.reader().TranslateList(source)
	if answer, asked := b.askForJava(err, source); asked {
		entries = []term.Term{answer}
	} else if err != nil {
		return nil, nil, foreign.Quote(what, source, err)
	}
	for _, entry := range entries {
		if id, _ := entry.Text(); id == "$INITIATOR" {
			computed = append(computed, term.Builtin(term.String, "starter").Expression())
		} else if id, ok := entry.Text(); ok && !strings.Contains(id, ",") {
			written = append(written, id)
		} else {
			computed = append(computed, term.Call(term.Unknown, "list", entry).Expression())
		}
	}
	return written, computed, nil
}

// owner is one entry of "user(ana), group(sales), legal", where a bare name is a group.
var owner = regexp.MustCompile(
	`(user|group)\s*\(((?:[$#]\{[^}]*\}|[^)])*)\)|(?:[$#]\{[^}]*\}|[^,\s])(?:[$#]\{[^}]*\}|[^,])*`,
)

func (b *body) owners(source string) (model.Rules, error) {
	var users, groups []string
	for _, entry := range owner.FindAllStringSubmatch(source, -1) {
		switch entry[1] {
		case "user":
			users = append(users, entry[2])
		case "group":
			groups = append(groups, entry[2])
		default:
			groups = append(groups, entry[0])
		}
	}
	return b.rules(strings.Join(users, ","), strings.Join(groups, ","))
}

func (b *body) dueDate(s *step) error {
	source := s.element.setting("dueDate")
	if source == "" {
		return nil
	}
	due, err := b.translate("the dueDate", source)
	text, isFixed := due.Text()
	switch {
	case err != nil: // A due date only flags the task, so the path is the same without it.
		b.Warn(foreign.Dropped, s.ID, s.element.line, "%v; until then the task has no due date", err)
	case !isFixed:
		s.Deadline = &model.Deadline{At: due.Expression()}
	case strings.HasPrefix(text, "P"):
		s.Deadline = &model.Deadline{After: model.Duration(text)}
	default:
		date, err := b.date(s.ID, s.element.line, text)
		s.Deadline = &model.Deadline{At: date.at}
		return err
	}
	return nil
}
