package instance

import (
	"errors"
	"fmt"

	"github.com/flowledger/flowledger/aggregates/calendar"
	"github.com/flowledger/flowledger/aggregates/decisiontable"
	"github.com/flowledger/flowledger/events"
)

// The directory's answers go into the log. Past pauseAnswerBytes of them a command enters no more nodes, and past
// maxAnswerBytes the step that asks fails.
const pauseAnswerBytes, maxAnswerBytes = 64 << 10, 320 << 10

var errTooManyAnswers = fmt.Errorf("it looks up more than %d KiB of managers and members; "+
	`name groups in groupIds of a task whose mode is "any"`, (maxAnswerBytes-pauseAnswerBytes)>>10)

// consulted asks the directory once for each answer, and keeps the answers for the log.
type consulted struct {
	Directory
	answers *events.DirectoryConsulted
	read    events.OrganisationConsulted
	// calendars and tables are those that read names.
	calendars map[string]*calendar.Calendar
	tables    map[string]*decisiontable.Table
	// bytes is about the size of the answers.
	bytes   int
	failure error
}

// Manager is empty also for someone who is listed as their own, as staff lists often have the chief.
func (c *consulted) Manager(user string) (string, error) {
	if manager, known := c.notes().Managers[user]; known || c.failure != nil {
		return manager, c.failure
	}
	manager, err := c.Directory.Manager(user)
	if err != nil {
		return "", c.fail(err)
	}
	if manager == user {
		manager = ""
	}
	return manager, note(c, &c.answers.Managers, user, manager, len(manager))
}

func (c *consulted) Members(group string) ([]string, error) {
	if members, known := c.notes().Members[group]; known || c.failure != nil {
		return members, c.failure
	}
	members, err := c.Directory.Members(group)
	if err != nil {
		return nil, c.fail(err)
	}
	return members, note(c, &c.answers.Members, group, members, listBytes(members))
}

func (c *consulted) notes() *events.DirectoryConsulted {
	if c.answers == nil {
		c.answers = &events.DirectoryConsulted{}
	}
	return c.answers
}

// note keeps an answer of a size, unless there are too many.
func note[T any](c *consulted, answers *map[string]T, question string, answer T, size int) error {
	size += len(question) + len(`"":"",`)
	if c.bytes+size > maxAnswerBytes {
		return errTooManyAnswers
	}
	if *answers == nil {
		*answers = map[string]T{}
	}
	(*answers)[question] = answer
	c.bytes += size
	return nil
}

// fail remembers an error that stops the whole command, and gives it back.
func (c *consulted) fail(err error) error {
	if _, ofThisStep := errors.AsType[TooManyMembers](err); !ofThisStep {
		c.failure = err
	}
	return err
}

// TooManyMembers is the one failure of a Directory that stops a step and not the command.
type TooManyMembers struct {
	Group string
	Limit int
}

func (e TooManyMembers) Error() string {
	if department, isOne := events.DepartmentOf(e.Group); isOne {
		return fmt.Sprintf(`the department %q has more than %d members, too many to list; use the mode "any"`,
			department, e.Limit)
	}
	return fmt.Sprintf(
		"the group %q has more than %d members, too many to list; name it in groupIds of a task whose mode is \"any\"",
		e.Group, e.Limit)
}
