package instance_test

import (
	"slices"
	"time"

	"github.com/flowledger/flowledger/aggregates/calendar"
	"github.com/flowledger/flowledger/aggregates/decisiontable"
	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// organisation is the part of a world that knows departments, leavers, calendars and tables.
type organisation struct {
	// successors holds everyone who is disabled.
	successors  map[string]string
	delegations map[string][]instance.Delegation
	// admin is a person with that role.
	admin string
}

func (o *organisation) Person(id string) (*events.PersonFound, error) {
	return map[string]*events.PersonFound{
		"lin": {Name: "Lin", Department: "depot", Groups: []string{"leads"}, Attributes: model.Variables{"grade": "7"}},
		"mia": {},
	}[id], nil
}

func (o *organisation) Department(id string) (*events.DepartmentFound, error) {
	return map[string]*events.DepartmentFound{
		"depot": {Parent: "ops"}, "ops": {Parent: "plants", Head: "mia"}, "plants": {Parent: "all", Head: "mia"},
		"all": {Head: "chief"},
	}[id], nil
}

func (o *organisation) HasDepartment(id string) (bool, error) {
	found, err := o.Department(id)
	return found != nil, err
}

func (w *world) Groups(user string) ([]string, error) {
	return slices.Sorted(slices.Values(w.env(user).Caller.Groups)), nil
}

func (o *organisation) Account(user string) (instance.Account, error) {
	successor, disabled := o.successors[user]
	return instance.Account{Registered: user != "stranger", Disabled: disabled, Successor: successor}, nil
}

func (o *organisation) Calendar(id string, _ int) (*calendar.State, error) {
	state := calendar.New(id)
	if id != "office" {
		return state, nil
	}
	day := []string{"09:00-12:00", "13:00-18:00"}
	saved := &events.CalendarSaved{Hours: map[string][]string{"mon": day, "wed": day}, Holidays: []string{"2026-01-07"}}
	return state, state.Apply(saved, time.Time{}, "")
}

func (o *organisation) Table(id string, _ int) (*decisiontable.State, error) {
	state := decisiontable.New(id)
	if id != "limits" {
		return state, nil
	}
	saved := &events.DecisionTableSaved{
		Columns: []string{"amount", "=approver"}, Rows: [][]string{{"<= 100", "mia"}, {"(100..500]", "ana"}},
	}
	return state, state.Apply(saved, time.Time{}, "")
}
