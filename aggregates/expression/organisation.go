package expression

import (
	"cmp"
	"slices"
	"time"

	"github.com/flowledger/flowledger/aggregates/calendar"
	"github.com/flowledger/flowledger/aggregates/decisiontable"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/events"
)

// Organisation is a Scope that knows more than managers and groups. Each method gives nil for what does not exist.
type Organisation interface {
	Person(id string) (*events.PersonFound, error)
	Department(id string) (*events.DepartmentFound, error)
	// StandIn is the user, or while they are disabled their successor, or nobody.
	StandIn(user string) (string, error)
	Calendar(id string) (*calendar.Calendar, error)
	Table(id string) (*decisiontable.Table, error)
	// Approvers gives those who approved at a task's last visit, and the work that finding them took.
	Approvers(node string) (users []string, work int, err error)
}

// organisationFunctions are known by their names only where they are called, so variables may have the same.
var organisationFunctions = map[string]function{
	"user":      {min: 1, max: 1, call: user},
	"managers":  {min: 1, max: 2, call: managers},
	"head":      {min: 1, max: 1, call: head},
	"heads":     {min: 1, max: 1, call: heads},
	"approvers": {min: 1, max: 1, call: approvers},
	"decide":    {min: 2, max: 2, call: decide},
	"workdays":  {min: 3, max: 3, call: workdays},
}

// organisation pays for one question.
func (r *run) organisation() Organisation {
	r.spend(lookUpSteps)
	known, ok := r.scope.(Organisation)
	if !ok {
		fail("the organisation is not known here")
	}
	return known
}

func user(r *run, args []any) (any, error) {
	name := id("the argument of user()", args[0])
	if name == "" {
		return nil, nil
	}
	found, err := r.organisation().Person(name)
	if err != nil || found == nil {
		return nil, err
	}
	person := map[string]any{
		"id": name, "name": cmp.Or(found.Name, name), "department": nil, "groups": listOf(found.Groups),
		"attributes": map[string]any{},
	}
	if found.Department != "" {
		person["department"] = found.Department
	}
	if found.Attributes != nil {
		person["attributes"] = map[string]any(found.Attributes)
	}
	return person, nil
}

func managers(r *run, args []any) (any, error) {
	most := many
	if len(args) > 1 {
		given, isWhole := args[1].(int)
		if fraction, isFloat := args[1].(float64); isFloat {
			given, isWhole = values.Whole(fraction)
		}
		if !isWhole || given < 0 {
			fail("the second argument of managers() must be a whole number that is not negative")
		}
		most = given
	}
	chain, seen := []any{}, map[string]bool{}
	for person := id("the argument of managers()", args[0]); person != "" && len(chain) < most; {
		seen[person] = true
		r.spend(lookUpSteps)
		person = must(r.scope.Manager(person))
		if person == "" || seen[person] {
			break
		}
		chain = append(chain, person)
	}
	return chain, nil
}

func head(r *run, args []any) (any, error) {
	if nearest := r.headsFrom(id("the argument of head()", args[0]), 1); len(nearest) > 0 {
		return nearest[0], nil
	}
	return nil, nil
}

func heads(r *run, args []any) (any, error) {
	return listOf(r.headsFrom(id("the argument of heads()", args[0]), many)), nil
}

// headsFrom climbs from a department. A head who is disabled, with no successor, is none.
func (r *run) headsFrom(department string, most int) (found []string) {
	for seen := map[string]bool{"": true}; !seen[department] && len(found) < most; {
		seen[department] = true
		organisation := r.organisation()
		at := must(organisation.Department(department))
		if at == nil {
			break
		}
		if person := must(organisation.StandIn(at.Head)); person != "" && !slices.Contains(found, person) {
			found = append(found, person)
		}
		department = at.Parent
	}
	return found
}

func approvers(r *run, args []any) (any, error) {
	users, work, err := r.organisation().Approvers(id("the argument of approvers()", args[0]))
	r.charge(work)
	return listOf(users), err
}

func decide(r *run, args []any) (any, error) {
	name := id("the first argument of decide()", args[0])
	given, isObject := args[1].(map[string]any)
	if !isObject {
		fail("the second argument of decide() is %s; write it like {amount: amount}", kind(args[1]))
	}
	table := must(r.organisation().Table(name))
	if table == nil {
		fail("there is no decision table %.130q; upload it, then retry", name)
	}
	r.charge(table.Size() + decisiontable.MaxColumns*len(given))
	inputs := make(map[string]any, len(given))
	for column, value := range given {
		if moment, isTime := value.(time.Time); isTime {
			value = moment.Format(time.DateOnly)
		}
		inputs[column] = plain(value)
	}
	if number, results := table.Decide(inputs); number > 0 {
		return results, nil
	}
	return nil, nil
}

func workdays(r *run, args []any) (any, error) {
	name := id("the third argument of workdays()", args[2])
	found := must(r.organisation().Calendar(name))
	if found == nil {
		fail("there is no calendar %.130q; make it, then retry", name)
	}
	r.charge(found.Size())
	return found.Workdays(dateIn(found.Zone(), args[0]), dateIn(found.Zone(), args[1])), nil
}

// dateIn reads a date. Text that names a moment stands for the day that it then is in the zone.
func dateIn(zone *time.Location, value any) time.Time {
	if moment, isTime := value.(time.Time); isTime {
		return moment
	}
	source := asString("a date in workdays()", value)
	for _, layout := range [...]string{time.DateOnly, time.RFC3339, time.DateTime, "2006-01-02T15:04:05"} {
		if moment, err := time.ParseInLocation(layout, source, zone); err == nil {
			return moment.In(zone)
		}
	}
	fail(`%.60q is not a date; write it like "2030-01-31"`, source)
	return time.Time{}
}
