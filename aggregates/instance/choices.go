package instance

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/aggregates/schedule"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// needs gives what has to be chosen as a node ends with an outcome, leaving out what the route, if one is given,
// cannot reach.
func (d *decision) needs(id events.VisitID, node *graph.Node, outcome model.Outcome, route string) (needs []api.Need) {
	if len(node.Out) < 2 && len(node.Chooses) == 0 {
		return nil
	}
	routed := node.Type == model.Task && (node.Split == "" || node.Split == model.Xor)
	lines, err := d.holding(id, node, outcome, routed || node.Split == model.Or)
	if err != nil {
		// Leaving will raise an incident, after which any line may be taken and nobody is there to ask.
		lines = slices.DeleteFunc(slices.Clone(node.Out), func(line *graph.Line) bool { return line.On != outcome })
	} else if routed && len(lines) > 1 {
		need := api.Need{Kind: api.NeedRoute}
		for _, line := range lines {
			need.Options = append(need.Options, line.ID)
		}
		needs = append(needs, need)
		if i := slices.Index(need.Options, route); i >= 0 {
			lines = lines[i : i+1]
		}
	}
	if outcome != "" || len(node.Chooses) == 0 {
		return needs
	}
	ahead := d.Graph.Downstream(node, lines)
	for _, task := range node.Chooses {
		if ahead.Has(task) {
			needs = append(needs, d.needsOf(task, node.ID, id)...)
		}
	}
	return needs
}

// needsOf gives what a later task leaves to a node.
func (d *decision) needsOf(later *graph.Node, chooser string, id events.VisitID) (needs []api.Need) {
	// If nobody can be chosen, this node must still be able to end; the task then falls to its bounds as a whole.
	if need, _ := d.executorsNeed(later, chooser, id); need != nil {
		needs = append(needs, *need)
	}
	if deadline := later.Task().Deadline; deadline != nil && deadline.ChosenAt == chooser {
		needs = append(needs,
			api.Need{Kind: api.NeedDeadline, Node: later.ID, Min: string(deadline.Min), Max: string(deadline.Max)})
	}
	if count := later.Task().Count; count.ChosenAt == chooser {
		needs = append(needs,
			api.Need{
				Kind: api.NeedCount, Node: later.ID, Min: strconv.Itoa(max(count.Min, 1)),
				Max: strconv.Itoa(cmp.Or(count.Max, MaxPeople)),
			})
	}
	return needs
}

// executorsNeed is nil if a task does not leave its executors to a node, or, with the cause, if its bounds cannot
// be listed.
func (d *decision) executorsNeed(later *graph.Node, chooser string, id events.VisitID) (*api.Need, error) {
	for _, rule := range later.Task().Candidate {
		if rule.ChosenAt != chooser {
			continue
		}
		if counts, err := d.holds(rule.When, d.viewFrom(id)); err == nil && !counts {
			continue
		}
		bounds, err := d.resolve(rule.From, id, "", true)
		bounds.UserIDs = d.barringOf(later.Task()).without(bounds.UserIDs)
		if len(rule.From) > 0 && len(bounds.UserIDs) == 0 {
			return nil, cmp.Or(err, errors.New("its rule gives nobody to choose from"))
		}
		return &api.Need{Kind: api.NeedExecutors, Node: later.ID, Options: bounds.UserIDs}, nil
	}
	return nil, nil
}

// choose checks choices against a node's needs, and records those that answer one.
func (d *decision) choose(id events.VisitID, node *graph.Node, outcome model.Outcome, given api.Choices) error {
	if d.preview != nil {
		return d.preview.choose(d, id, node, outcome, given)
	}
	needs := d.needs(id, node, outcome, given.Route)
	if err := d.checkFourEyes(needs, given); err != nil {
		return err
	}
	made := &events.ChoicesMade{Node: node.ID}
	var faults []string
	for _, need := range needs {
		if err := d.answer(need, given, &made.Choices); err != nil {
			faults = append(faults, err.Error())
		}
	}
	if len(faults) > 0 {
		refusal := api.ChoicesRequired.Errorf("%s", strings.Join(faults, "; "))
		refusal.Needs = needs
		return refusal
	}
	if err := d.checkUnasked(id, node, outcome, given, made.Route); err != nil {
		return err
	}
	if len(needs) > 0 {
		d.record(made)
		d.route = d.Graph.Line(made.Route)
	}
	return nil
}

// checkFourEyes refuses the choice of someone who has decided at a task that the later one is distinct from.
func (d *decision) checkFourEyes(needs []api.Need, given api.Choices) error {
	for _, need := range needs {
		if need.Kind != api.NeedExecutors {
			continue
		}
		later := d.Graph.Node(need.Node)
		barred := barring{decided: d.decidedAt(later.Task().DistinctFrom)}
		item := Item{WorkItemOpened: events.WorkItemOpened{Item: events.Item{Node: later.ID}, Name: later.Name}}
		for _, person := range given.Executors[need.Node] {
			if err := barred.check(Caller{ID: person}, &item, receive); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkUnasked refuses a choice that this node never makes, which would otherwise be lost in silence.
func (d *decision) checkUnasked(
	id events.VisitID, node *graph.Node, outcome model.Outcome, given api.Choices, route string,
) error {
	if len(given.Executors)+len(given.Deadlines)+len(given.Counts) > 0 {
		named := slices.Concat(slices.Collect(maps.Keys(given.Executors)), slices.Collect(maps.Keys(given.Deadlines)),
			slices.Collect(maps.Keys(given.Counts)))
		slices.Sort(named)
		for _, name := range named {
			if !slices.Contains(node.Chooses, d.Graph.Node(name)) {
				return api.InvalidRequest.Errorf("nothing about %q is chosen at %q", name, node.ID)
			}
			if _, err := d.executorsNeed(d.Graph.Node(name), node.ID, id); err != nil && len(given.Executors[name]) > 0 {
				return api.InvalidRequest.Errorf("nobody can be chosen for %q, so leave that choice out: %v", name,
					d.Sight(d.Graph, d.Caller).cause(err))
			}
		}
	}
	if given.Route != route {
		taken, _ := d.holding(id, node, outcome, node.Split == model.Or)
		if !slices.Contains(taken, d.Graph.Line(given.Route)) {
			return api.InvalidRequest.Errorf("the route %q is not open from %q; leave the route out", given.Route, node.ID)
		}
	}
	return nil
}

func (d *decision) answer(need api.Need, given api.Choices, made *events.Choices) error {
	switch need.Kind {
	case api.NeedRoute:
		if !slices.Contains(need.Options, given.Route) {
			return fmt.Errorf("choose a route: one of %s", strings.Join(need.Options, ", "))
		}
		made.Route = given.Route
	case api.NeedExecutors:
		chosen := values.Union(nil, given.Executors[need.Node])
		made.Executors = merged(made.Executors, map[string][]string{need.Node: chosen})
		return d.checkExecutors(need, chosen)
	case api.NeedDeadline:
		made.Deadlines = merged(made.Deadlines, map[string]model.Duration{need.Node: given.Deadlines[need.Node]})
		return checkDeadline(need, given.Deadlines[need.Node])
	case api.NeedCount:
		count, bounds := given.Counts[need.Node], d.Graph.Node(need.Node).Task().Count
		if count < max(bounds.Min, 1) || count > cmp.Or(bounds.Max, MaxPeople) {
			return fmt.Errorf("choose a count for %q, from %s to %s", need.Node, need.Min, need.Max)
		}
		made.Counts = merged(made.Counts, map[string]int{need.Node: count})
	}
	return nil
}

func (d *decision) checkExecutors(need api.Need, chosen []string) error {
	if len(chosen) == 0 || len(chosen) > MaxPeople {
		return fmt.Errorf("choose the executors of %q: at least 1 and at most %d", need.Node, MaxPeople)
	}
	for _, person := range chosen {
		if err := values.CheckID("an executor's id", person); err != nil {
			return err
		}
		if person == RootActor || person == SystemActor {
			return fmt.Errorf("%q is not a person, and may not be an executor of %q", person, need.Node)
		}
		if person == d.Starter && d.Graph.Node(need.Node).Task().ExcludeStarter {
			return fmt.Errorf("%q started this request, and may not be an executor of %q", person, need.Node)
		}
		account, err := d.people.Account(person)
		if err != nil {
			return err
		}
		if err := account.CheckCanWork(person, d.KnownUsers); err != nil {
			return err
		}
		if need.Options != nil && !slices.Contains(need.Options, person) {
			return fmt.Errorf("%q is not among those who may be chosen for %q", person, need.Node)
		}
	}
	return nil
}

func checkDeadline(need api.Need, chosen model.Duration) error {
	if chosen == "" {
		return fmt.Errorf("choose a deadline for %q", need.Node)
	}
	length, err := schedule.ParseDuration(chosen)
	if err != nil {
		return fmt.Errorf("the deadline for %q: %w", need.Node, err)
	}
	if least, _ := schedule.ParseDuration(model.Duration(need.Min)); length == 0 || length < least {
		return fmt.Errorf("the deadline for %q is too short; the least is %s", need.Node,
			cmp.Or(need.Min, "more than nothing"))
	}
	if most, err := schedule.ParseDuration(model.Duration(need.Max)); err == nil && length > most {
		return fmt.Errorf("the deadline for %q is too long; the most is %s", need.Node, need.Max)
	}
	return nil
}
