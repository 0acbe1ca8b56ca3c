package instance

import (
	"fmt"
	"slices"

	"github.com/flowledger/flowledger/aggregates/expression"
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
		if rule.When != "" {
			counts, err := r.value(rule.When, ofPackage)
			if _, isBool := counts.(bool); err == nil && !isBool {
				err = fmt.Errorf("the condition `%.200s` gave %s, not true or false", rule.When, describe(counts))
			}
			if err != nil {
				return err
			} else if counts == false {
				continue
			}
		}
		if err := r.addRule(rule, ofPackage); err != nil {
			return err
		}
		if len(r.found.UserIDs)+len(r.found.GroupIDs) > MaxPeople {
			return fmt.Errorf("the rule gives more than %d people; use a group with the mode \"any\"", MaxPeople)
		}
	}
	return nil
}

func (r *resolver) addRule(rule model.Rule, ofPackage bool) error {
	users, err := r.ids(rule.Expression, ofPackage)
	if err != nil {
		return err
	}
	groups, err := r.ids(rule.GroupExpression, ofPackage)
	if err != nil {
		return err
	}
	r.found.UserIDs = Union(Union(r.found.UserIDs, rule.UserIDs), users)
	for _, group := range slices.Concat(rule.GroupIDs, groups) {
		if !r.expand {
			r.found.GroupIDs = Union(r.found.GroupIDs, []string{group})
			continue
		}
		members, err := r.people.Members(group)
		if err != nil {
			return err
		}
		r.found.UserIDs = Union(r.found.UserIDs, members)
	}
	if rule.ChosenAt != "" {
		// Nobody chooses when the system decides, so the task is offered to all who could have been chosen.
		if chosen, made := r.choices.Executors[r.task]; made {
			r.found.UserIDs = Union(r.found.UserIDs, chosen)
		} else if err := r.add(rule.From, ofPackage); err != nil {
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

// value evaluates an expression. A package's are not part of the compiled model.
func (r *resolver) value(source model.Expression, ofPackage bool) (any, error) {
	if !ofPackage {
		return r.eval(source, r.from)
	}
	program, err := expression.Compile(source)
	if err != nil {
		return nil, err
	}
	return program.Eval(r.from)
}

// ids evaluates to an id or a list of them. Nil and empty text stand for nobody.
func (r *resolver) ids(source model.Expression, ofPackage bool) ([]string, error) {
	if source == "" {
		return nil, nil
	}
	value, err := r.value(source, ofPackage)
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
		if id := values.Text(element); id != "" {
			if err := values.CheckID("the id that `"+string(source)+"` gave", id); err != nil {
				return nil, err
			}
			ids = append(ids, id)
		}
	}
	return ids, nil
}

// MayStart reports whether the caller is among a model's starters, who see the variables of the start.
func MayStart(env Env, origin events.Origin) (bool, error) {
	if env.Caller.Admin || len(env.Graph.Model.Starters) == 0 {
		return true, nil
	}
	d := newDecision(&State{Origin: origin, Values: origin.Variables}, env)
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
