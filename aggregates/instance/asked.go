package instance

import (
	"fmt"
	"slices"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// asking is the people of a task's rule, on their way to being those who are asked.
type asking struct {
	*decision
	id     events.VisitID
	task   *graph.Task
	barred barring
	// adjustments say who was left out or replaced, and why.
	adjustments []events.Adjustment
}

func (d *decision) askingAt(id events.VisitID, task *graph.Task) *asking {
	if len(task.DistinctFrom) > 0 {
		d.work += (len(d.past) + len(d.closed)) / entriesPerUnit
	}
	return &asking{decision: d, id: id, task: task, barred: d.barringOf(task)}
}

// peopleOf gives the people of one of the task's rules who may act on it.
func (a *asking) peopleOf(rules model.Rules, expand bool) (events.People, error) {
	if len(rules) == 0 {
		return events.People{}, nil
	}
	r := resolver{decision: a.decision, from: a.viewFrom(a.id), task: a.Visit(a.id).Node, expand: expand}
	if err := r.add(rules, false); err != nil {
		return events.People{}, err
	}
	a.adjust(r.adjustments...)
	users := r.found.UserIDs
	if place := slices.Index(users, a.Starter); place >= 0 && a.task.IfStarter == model.StarterManager {
		manager, err := a.startersManager()
		if err != nil {
			return events.People{}, err
		}
		a.adjust(events.Adjustment{User: a.Starter, To: manager, Reason: events.ReasonStarter})
		users[place] = manager
		users = without(values.Union(nil, users), "")
	}
	for _, user := range a.barred.decided {
		if slices.Contains(users, user) {
			a.adjust(events.Adjustment{User: user, Reason: events.ReasonDecided})
		}
	}
	return events.People{UserIDs: a.barred.without(users), GroupIDs: r.found.GroupIDs}, nil
}

// startersManager is empty if there is none, or if the starter is that one's successor.
func (a *asking) startersManager() (string, error) {
	if err := a.spend(lookUpWork); err != nil {
		return "", err
	}
	manager, err := a.people.Manager(a.Starter)
	if err != nil {
		return "", err
	}
	manager, err = a.people.StandIn(manager)
	if err != nil || manager == a.Starter {
		return "", err
	}
	return manager, nil
}

func (a *asking) adjust(adjustments ...events.Adjustment) {
	for _, adjustment := range adjustments {
		if len(a.adjustments) < maxAdjustments && !slices.Contains(a.adjustments, adjustment) {
			a.adjustments = append(a.adjustments, adjustment)
		}
	}
}

// maxAdjustments keeps their event within what an append holds in reserve.
const maxAdjustments = 25

// explain records the adjustments, once nothing can fail any more.
func (a *asking) explain() {
	if len(a.adjustments) == 0 {
		return
	}
	for _, adjustment := range a.adjustments {
		a.payload += 48 + len(adjustment.User) + len(adjustment.To)
	}
	a.record(&events.PeopleAdjusted{Step: a.step(a.id), Adjustments: a.adjustments})
}

// nobody is the failure of a rule that leaves nobody to ask.
func (a *asking) nobody() error {
	if len(a.adjustments) == 0 {
		return errNobody
	}
	first := a.adjustments[0]
	why := map[events.Reason]string{
		events.ReasonDisabled: "is disabled; hand their work over to someone who may take it",
		events.ReasonStarter:  "started the request; give them a manager who may take it",
		events.ReasonDecided:  "has decided at a task that this one is distinct from; mend the people that its rule reads",
	}[first.Reason]
	return fmt.Errorf("there is nobody to assign: its rule gives %s, who %s, then retry", first.User, why)
}

// adjustmentsAt gives those of a visit, as the trail shows them.
func (s *State) adjustmentsAt(id events.VisitID) (shown []api.Adjustment) {
	for _, adjusted := range s.adjusted {
		if adjusted.Visit != id {
			continue
		}
		for _, a := range adjusted.Adjustments {
			shown = append(shown, api.Adjustment{User: a.User, To: a.To, Reason: api.Reason(a.Reason)})
		}
	}
	return shown
}
