package environment

import (
	"github.com/flowledger/flowledger/aggregates/calendar"
	"github.com/flowledger/flowledger/aggregates/decisiontable"
	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/repository"
	"github.com/flowledger/flowledger/queries/identity"
)

func (l lookups) Person(id string) (*events.PersonFound, error) {
	user, err := l.Store.Users.Recall(l.ctx, l.Caller, id)
	if err != nil || !user.Registered {
		return nil, err
	}
	return &events.PersonFound{
		Name: user.Name, Department: user.Department, Groups: user.Groups, Attributes: user.Attributes,
	}, nil
}

func (l lookups) Department(id string) (*events.DepartmentFound, error) {
	department, err := l.Store.Departments.Recall(l.ctx, l.Caller, id)
	if err != nil || !department.Exists {
		return nil, err
	}
	return &events.DepartmentFound{Parent: department.Parent, Head: department.Head}, nil
}

func (l lookups) HasDepartment(id string) (bool, error) {
	found, err := l.Department(id)
	return found != nil, err
}

func (l lookups) Groups(id string) ([]string, error) {
	user, err := l.Store.Users.Recall(l.ctx, l.Caller, id)
	if err != nil {
		return nil, err
	}
	return identity.GroupsOf(l.ctx, l.Store, l.Caller, user)
}

func (l lookups) Account(id string) (instance.Account, error) {
	user, err := l.Store.Users.Recall(l.ctx, l.Caller, id)
	if err != nil {
		return instance.Account{}, err
	}
	return instance.Account{Registered: user.Registered, Disabled: user.Disabled, Successor: user.Successor}, nil
}

func (l lookups) Calendar(id string, changes int) (*calendar.State, error) {
	now, err := l.Store.Calendars.Recall(l.ctx, l.Caller, id)
	if err != nil || changes == instance.Latest || changes == now.Changes {
		return now, err
	}
	return stateAfter(l, l.Store.Calendars, id, changes)
}

func (l lookups) Table(id string, changes int) (*decisiontable.State, error) {
	now, err := l.Store.Tables.Recall(l.ctx, l.Caller, id)
	if err != nil || changes == instance.Latest || changes == now.Changes {
		return now, err
	}
	return stateAfter(l, l.Store.Tables, id, changes)
}

func stateAfter[S repository.Aggregate[S]](
	l lookups,
	from *repository.Repository[S],
	id string,
	changes int,
) (S, error) {
	then, err := from.ReadUntil(l.ctx, l.Caller, id, func(e *events.Event) bool { return e.Revision >= changes })
	if err != nil {
		var none S
		return none, err
	}
	return then.State, nil
}
