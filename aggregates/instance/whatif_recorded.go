package instance

import (
	"github.com/flowledger/flowledger/aggregates/calendar"
	"github.com/flowledger/flowledger/aggregates/decisiontable"
	"github.com/flowledger/flowledger/events"
)

// recorded answers as the directory last did for this instance.
type recorded struct {
	Directory
	answers events.DirectoryConsulted
	read    events.OrganisationConsulted
}

// learn takes in what an append has read. It continues a run, or begins one.
func (r *recorded) learn(batch []events.Event, continues bool) {
	if !continues {
		r.read.Disabled = nil
	}
	for _, e := range batch {
		switch f := e.Fact.(type) {
		case *events.DirectoryConsulted:
			r.answers = events.DirectoryConsulted{
				Managers: merged(r.answers.Managers, f.Managers), Members: merged(r.answers.Members, f.Members),
			}
		case *events.OrganisationConsulted:
			r.read = events.OrganisationConsulted{
				People: merged(r.read.People, f.People), Departments: merged(r.read.Departments, f.Departments),
				Groups: merged(r.read.Groups, f.Groups), Disabled: merged(r.read.Disabled, f.Disabled),
				Calendars: merged(r.read.Calendars, f.Calendars), Tables: merged(r.read.Tables, f.Tables),
			}
		}
	}
}

func recall[T any](answers map[string]T, question string, ask func(string) (T, error)) (T, error) {
	if answer, known := answers[question]; known {
		return answer, nil
	}
	return ask(question)
}

func (r *recorded) Manager(user string) (string, error) {
	return recall(r.answers.Managers, user, r.Directory.Manager)
}

func (r *recorded) Members(group string) ([]string, error) {
	return recall(r.answers.Members, group, r.Directory.Members)
}

func (r *recorded) Person(id string) (*events.PersonFound, error) {
	return recall(r.read.People, id, r.Directory.Person)
}

func (r *recorded) Department(id string) (*events.DepartmentFound, error) {
	return recall(r.read.Departments, id, r.Directory.Department)
}

func (r *recorded) Groups(user string) ([]string, error) {
	return recall(r.read.Groups, user, r.Directory.Groups)
}

// Account takes everyone to have been able to work whom the run did not find disabled.
func (r *recorded) Account(user string) (Account, error) {
	successor, disabled := r.read.Disabled[user]
	return Account{Registered: true, Disabled: disabled, Successor: successor}, nil
}

// HasDepartment takes what the history accepted to have existed.
func (r *recorded) HasDepartment(string) (bool, error) { return true, nil }

func (r *recorded) Calendar(id string, changes int) (*calendar.State, error) {
	if then, known := r.read.Calendars[id]; known {
		changes = then
	}
	return r.Directory.Calendar(id, changes)
}

func (r *recorded) Table(id string, changes int) (*decisiontable.State, error) {
	if then, known := r.read.Tables[id]; known {
		changes = then
	}
	return r.Directory.Table(id, changes)
}
