package instance

import (
	"fmt"
	"slices"

	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// MaxPeople bounds the people and groups of one task, and its work items.
const MaxPeople = 1000

// resolver gathers the people of candidate rules, in the order listed.
type resolver struct {
	*decision
	from view
	// task is the node whose chosen executors count.
	task string
	// expand replaces each group by its members.
	expand bool
	found  events.People
	// adjustments say who was disabled.
	adjustments []events.Adjustment
}

// resolve gives the people of a rule as seen from a visit.
func (d *decision) resolve(rules model.Rules, id events.VisitID, task string, expand bool) (events.People, error) {
	if len(rules) == 0 {
		return events.People{}, nil
	}
	r := resolver{decision: d, from: d.viewFrom(id), task: task, expand: expand}
	if err := r.add(rules, false); err != nil {
		return events.People{}, err
	}
	return r.found, nil
}

func (r *resolver) add(rules model.Rules, ofPackage bool) error {
	for _, rule := range rules {
		counts, err := r.holds(rule.When, r.from)
		if err != nil {
			return err
		}
		if !counts {
			continue
		}
		if err := r.addRule(rule, ofPackage); err != nil {
			return err
		}
	}
	return nil
}

func (r *resolver) addRule(rule model.Rule, ofPackage bool) error {
	users, err := r.ids(rule.Expression)
	if err != nil {
		return err
	}
	groups, err := r.ids(rule.GroupExpression)
	if err != nil {
		return err
	}
	if err := r.addUsers(rule.UserIDs); err != nil {
		return err
	}
	if err := r.addUsers(users); err != nil {
		return err
	}
	if err := r.addGroups(slices.Concat(events.GroupsOf(rule), groups)); err != nil {
		return err
	}
	if rule.ChosenAt != "" {
		if err := r.addChosen(rule.From, ofPackage); err != nil {
			return err
		}
	}
	if rule.Participant == "" || ofPackage {
		return nil
	}
	if r.Package == nil || r.Package.Participants[rule.Participant] == nil {
		return fmt.Errorf("there was no package with a participant %q when this run started", rule.Participant)
	}
	return r.add(r.Package.Participants[rule.Participant], true)
}

// addUsers adds people whom a rule names. One who is disabled gives their successor, or nobody.
func (r *resolver) addUsers(named []string) error {
	users := make([]string, 0, len(named))
	for _, user := range named {
		if err := r.spend(accountWork); err != nil {
			return err
		}
		standIn, err := r.people.StandIn(user)
		if err != nil {
			return err
		}
		if standIn != user {
			r.adjustments = append(r.adjustments, events.Adjustment{User: user, To: standIn, Reason: events.ReasonDisabled})
		}
		if standIn != "" {
			users = append(users, standIn)
		}
	}
	return r.take(&r.found.UserIDs, users)
}

// accountWork is the price of finding whether someone is disabled, which a node knows without asking a store.
const accountWork = 4

func (r *resolver) addGroups(groups []string) error {
	if !r.expand {
		return r.take(&r.found.GroupIDs, groups)
	}
	for _, group := range groups {
		if err := r.spend(lookUpWork); err != nil {
			return err
		}
		members, err := r.people.Members(group)
		if err != nil {
			return err
		}
		if err := r.take(&r.found.UserIDs, members); err != nil {
			return err
		}
	}
	return nil
}

// addChosen adds the task's chosen executors. Nobody chooses when the system decides, so the task is then offered to
// all who could have been chosen.
func (r *resolver) addChosen(bounds model.Rules, ofPackage bool) error {
	if chosen, made := r.choices.Executors[r.task]; made {
		return r.addUsers(chosen)
	}
	return r.add(bounds, ofPackage)
}

// take adds ids to the users or the groups found.
func (r *resolver) take(into *[]string, ids []string) error {
	if len(ids) == 0 {
		r.work++
		return nil
	}
	if err := r.spend(len(*into) + 2*len(ids) + listBytes(ids)/4); err != nil {
		return err
	}
	*into = values.Union(*into, ids)
	if len(r.found.UserIDs)+len(r.found.GroupIDs) > MaxPeople {
		return fmt.Errorf(`the rule gives more than %d people; use a group with the mode "any"`, MaxPeople)
	}
	return nil
}

// ids evaluates to an id or a list of them. Nil and empty text stand for nobody.
func (r *resolver) ids(source model.Expression) ([]string, error) {
	if source == "" {
		return nil, nil
	}
	value, err := r.eval(source, r.from)
	if err != nil {
		return nil, err
	}
	list, isList := value.([]any)
	if !isList {
		list = []any{value}
	}
	var ids []string
	for _, element := range list {
		switch element.(type) {
		case nil, string, int:
		default:
			return nil, fmt.Errorf("the expression `%.200s` gave %s, not an id or a list of ids", source, describe(element))
		}
		id := values.Text(element)
		if id == "" {
			continue
		}
		// The refusal quotes the expression, which is too dear to do for every id that passes.
		if values.CheckID("", id) != nil {
			return nil, values.CheckID(fmt.Sprintf("the id that `%.200s` gave", source), id)
		}
		ids = append(ids, id)
	}
	return ids, nil
}

// MayStart reports whether the caller is among a model's starters, who see the variables of the start.
func MayStart(env Env, origin events.Origin) (bool, error) {
	if env.Caller.Admin || len(env.Graph.Model.Starters) == 0 {
		return true, nil
	}
	d := newDecision(&State{Origin: origin, Values: origin.Variables}, env)
	d.Values = d.withComputedInputs()
	starters, err := d.resolve(env.Graph.Model.Starters, 0, "", false)
	return err == nil && env.Caller.Among(starters), d.people.failure
}

// checkAmendment keeps someone from amending a request into one that they could not have started.
func (d *decision) checkAmendment(variables model.Variables) error {
	mayStartWith := func(variables model.Variables) (bool, error) {
		origin := d.Origin
		origin.Variables = variables
		return MayStart(d.Env, origin)
	}
	before, err := mayStartWith(d.Variables)
	if err != nil {
		return err
	}
	after, err := mayStartWith(merged(d.Values, variables))
	if err != nil || after || !before {
		return err
	}
	return api.Forbidden.Errorf("%s is not among those who may start %q with these values", d.Caller.ID, d.DefinitionID)
}

func without(ids []string, id string) []string {
	ids = slices.DeleteFunc(ids, func(other string) bool { return other == id })
	if len(ids) == 0 {
		return nil
	}
	return ids
}
