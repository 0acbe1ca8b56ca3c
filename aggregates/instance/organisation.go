package instance

import (
	"slices"

	"github.com/flowledger/flowledger/aggregates/calendar"
	"github.com/flowledger/flowledger/aggregates/decisiontable"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// Organisation is the part of a [Directory] that knows departments, leavers, calendars and decision tables.
type Organisation interface {
	// Person and Department give nil for one that does not exist.
	Person(id string) (*events.PersonFound, error)
	Department(id string) (*events.DepartmentFound, error)
	// Groups are those that a user is in, with those that stand for their department and the ones above it.
	Groups(user string) ([]string, error)
	Account(user string) (Account, error)
	HasDepartment(id string) (bool, error)
	// Calendar and Table give one after so many of its events, or after all with [Latest].
	Calendar(id string, changes int) (*calendar.State, error)
	Table(id string, changes int) (*decisiontable.State, error)
}

// Latest asks for a calendar or a table as it is now.
const Latest = -1

// Account is whether someone can work.
type Account struct {
	Registered, Disabled bool
	Successor            string
}

// CheckCanWork refuses to give work to someone who is disabled or, if only known people count, not registered.
func (a Account) CheckCanWork(user string, knownOnly bool) error {
	switch {
	case a.Disabled:
		return api.InvalidRequest.Errorf("%s is disabled; choose someone else", user)
	case knownOnly && !a.Registered:
		return api.InvalidRequest.Errorf("there is no user %q; check the spelling, or have an admin add them", user)
	}
	return nil
}

// HasUser reports whether someone is registered and enabled. What it finds can only refuse a command, so it is not
// recorded.
func (c *consulted) HasUser(id string) (bool, error) {
	account, err := c.Account(id)
	return account.Registered && !account.Disabled, err
}

func (c *consulted) HasDepartment(id string) (bool, error) {
	exists, err := c.Directory.HasDepartment(id)
	if err != nil {
		return false, c.fail(err)
	}
	return exists, nil
}

func (c *consulted) Account(user string) (Account, error) {
	account, err := c.Directory.Account(user)
	if err != nil {
		return Account{}, c.fail(err)
	}
	return account, nil
}

// StandIn is the user, or while they are disabled the first enabled one of their successors, or nobody. Only those who
// are disabled are recorded, so a rule that names none costs the log nothing.
func (c *consulted) StandIn(user string) (string, error) {
	for passed := []string{""}; !slices.Contains(passed, user); {
		successor, disabled := c.read.Disabled[user]
		if !disabled {
			account, err := c.Account(user)
			if err != nil {
				return "", err
			}
			if !account.Disabled {
				return user, nil
			}
			successor = account.Successor
			if err := note(c, &c.read.Disabled, user, successor, len(successor)); err != nil {
				return "", err
			}
		}
		passed, user = append(passed, user), successor
	}
	return "", nil
}

func (c *consulted) Person(id string) (*events.PersonFound, error) {
	return askOnce(c, &c.read.People, id, c.Directory.Person, func(found *events.PersonFound) int {
		if found == nil {
			return len("null")
		}
		return 64 + values.Size(found.Name) + len(found.Department) + listBytes(found.Groups) + values.Size(found.Attributes)
	})
}

func (c *consulted) Department(id string) (*events.DepartmentFound, error) {
	return askOnce(c, &c.read.Departments, id, c.Directory.Department, func(found *events.DepartmentFound) int {
		if found == nil {
			return len("null")
		}
		return 24 + len(found.Parent) + len(found.Head)
	})
}

func (c *consulted) Groups(user string) ([]string, error) {
	return askOnce(c, &c.read.Groups, user, c.Directory.Groups, listBytes)
}

func askOnce[T any](
	c *consulted, answers *map[string]T, question string, ask func(string) (T, error), size func(T) int,
) (T, error) {
	answer, known := (*answers)[question]
	if known || c.failure != nil {
		return answer, c.failure
	}
	answer, err := ask(question)
	if err != nil {
		return answer, c.fail(err)
	}
	return answer, note(c, answers, question, answer, size(answer))
}

// changesBytes is about the size of a count of changes.
const changesBytes = 8

func (c *consulted) Calendar(id string) (*calendar.Calendar, error) {
	if known, asked := c.calendars[id]; asked {
		return known, nil
	}
	found, err := c.Directory.Calendar(id, Latest)
	if err != nil {
		return nil, c.fail(err)
	}
	if err := note(c, &c.read.Calendars, id, found.Changes, changesBytes); err != nil {
		return nil, err
	}
	c.calendars = merged(c.calendars, map[string]*calendar.Calendar{id: found.Calendar})
	return found.Calendar, nil
}

func (c *consulted) Table(id string) (*decisiontable.Table, error) {
	if known, asked := c.tables[id]; asked {
		return known, nil
	}
	found, err := c.Directory.Table(id, Latest)
	if err != nil {
		return nil, c.fail(err)
	}
	if err := note(c, &c.read.Tables, id, found.Changes, changesBytes); err != nil {
		return nil, err
	}
	c.tables = merged(c.tables, map[string]*decisiontable.Table{id: found.Table})
	return found.Table, nil
}

// recordReadings puts what a command that records anything has read into the log.
func (d *decision) recordReadings() {
	if len(d.facts) == 0 {
		return
	}
	if d.people.answers != nil {
		d.record(d.people.answers)
	}
	read := &d.people.read
	answers := len(read.People) + len(read.Departments) + len(read.Groups) + len(read.Disabled)
	if answers+len(read.Calendars)+len(read.Tables) > 0 {
		d.record(new(*read))
	}
}
