package activiti

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

// Version is what one of the engine's definitions has become.
type Version struct {
	Definition
	// Becomes is its number here. If it has none, Graph is nil and Obstacle says why.
	Becomes  int
	Graph    *graph.Graph
	Obstacle string
}

// Family is an instance with all that it has called.
type Family struct {
	api.ForeignInstance
	// Definition is the engine's id of the one that its first instance runs.
	Definition string
	IsRunning  bool
	// Holders has an entry for each open task and each who may act on it, whether or not the family can move.
	Holders []Holder
	// Obstacle says why it cannot move, and Notes what is different if it does. They name no instance.
	Obstacle string
	Notes    []string
}

// Holder is a user or a group. The zero Holder stands for the admins, to whom a task falls that names nobody.
type Holder struct {
	ID      string
	IsGroup bool
}

// HoldersOf gives those who may act on a task.
func HoldersOf(assignee string, candidates api.People) (holders []Holder) {
	if assignee != "" || len(candidates.UserIDs)+len(candidates.GroupIDs) == 0 {
		return []Holder{{ID: assignee}}
	}
	for _, id := range candidates.UserIDs {
		holders = append(holders, Holder{ID: id})
	}
	for _, id := range candidates.GroupIDs {
		holders = append(holders, Holder{ID: id, IsGroup: true})
	}
	return holders
}

// Family reads one, by the id of its root. Versions are by the engine's ids of definitions.
func (s *Snapshot) Family(id string, versions map[string]*Version) (*Family, error) {
	family := &Family{}
	var err error
	family.ForeignInstance, err = s.member(family, id, versions, nil)
	return family, err
}

// record is the rows of one instance, being converted.
type record struct {
	Options
	family  *Family
	version *Version
	id      string

	executions    []execution
	calls         []call
	tasks         []task
	links         []link
	variables     []variable
	subscriptions []subscription
	jobs          []job
	hasFiles      bool

	finished      *pastInstance
	pastSteps     []pastStep
	pastVariables []variable
	comments      []comment
}

func (r *record) add(mark byte, data []byte) error {
	switch mark {
	case executions.mark:
		r.executions = append(r.executions, decode[execution](data))
	case calls.mark:
		r.calls = append(r.calls, decode[call](data))
	case tasks.mark:
		r.tasks = append(r.tasks, decode[task](data))
	case links.mark:
		r.links = append(r.links, decode[link](data))
	case variables.mark:
		r.variables = append(r.variables, decode[variable](data))
	case subscriptions.mark:
		r.subscriptions = append(r.subscriptions, decode[subscription](data))
	case jobs.mark:
		r.jobs = append(r.jobs, decode[job](data))
	case attachments.mark:
		r.hasFiles = true
	case pastInstances.mark:
		r.finished = new(decode[pastInstance](data))
	case pastSteps.mark:
		r.pastSteps = append(r.pastSteps, decode[pastStep](data))
	case pastVariables.mark:
		r.pastVariables = append(r.pastVariables, decode[variable](data))
	case comments.mark:
		r.comments = append(r.comments, decode[comment](data))
	}
	return nil
}

// refuse keeps the family from moving. The first cause stands.
func (r *record) refuse(format string, args ...any) {
	r.family.Obstacle = cmp.Or(r.family.Obstacle, fmt.Sprintf(format, args...))
}

func (r *record) note(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(r.family.Notes, text) {
		r.family.Notes = append(r.family.Notes, text)
	}
}

// member reads on after an obstacle, so that all open tasks are counted. Callers holds those above it.
func (s *Snapshot) member(
	family *Family, id string, versions map[string]*Version, callers []*record,
) (api.ForeignInstance, error) {
	r := &record{Options: s.options, family: family, id: id}
	if err := s.spool.each(id, r.add); err != nil {
		return api.ForeignInstance{}, err
	}
	foreign, definition := r.heading()
	if callers == nil {
		family.Definition, family.IsRunning = definition, foreign.EndedAt.IsZero()
	} else if caller := callers[len(callers)-1]; caller.isSuspended() {
		foreign.Suspended = false // It follows its caller, and so resumes with it.
	}
	candidates := r.candidates()
	for _, t := range r.tasks {
		family.Holders = append(family.Holders, HoldersOf(t.Assignee, candidates[t.ID])...)
	}
	r.version = versions[definition]
	switch {
	case r.version == nil:
		r.refuse("its definition %s is no longer in the database", definition)
	case r.version.Graph == nil:
		r.refuse("version %s of %s does not run here", r.version.Version, r.version.Key)
	case len(callers) > model.MaxDepth:
		r.refuse("its calls nest more than %d deep", model.MaxDepth)
		return foreign, nil
	default:
		r.convert(&foreign)
	}
	for _, c := range r.calls {
		child, err := s.member(family, c.Child, versions, append(slices.Clip(callers), r))
		if err != nil {
			return foreign, err
		}
		child.Starter = cmp.Or(child.Starter, foreign.Starter)
		child.BusinessKey = cmp.Or(child.BusinessKey, foreign.BusinessKey)
		foreign.Children = append(foreign.Children, child)
	}
	return foreign, nil
}

// top is the execution that stands for the whole instance, or nil if it has ended.
func (r *record) top() *execution {
	if i := slices.IndexFunc(r.executions, func(e execution) bool { return e.ID == r.id }); i >= 0 {
		return &r.executions[i]
	}
	return nil
}

func (r *record) isSuspended() bool {
	top := r.top()
	return top != nil && top.State.isSuspended()
}

// heading is what can be said of the instance without its model.
func (r *record) heading() (foreign api.ForeignInstance, definition string) {
	foreign.ID = r.IDPrefix + r.id
	top := r.top()
	if top == nil {
		past := r.finished
		foreign.Name, foreign.BusinessKey, foreign.Starter = past.Name, past.BusinessKey, past.Starter
		foreign.StartedAt, foreign.EndedAt = r.span(past.StartedAt, past.EndedAt)
		return foreign, past.Definition
	}
	foreign.Name, foreign.BusinessKey, foreign.Suspended = top.Name, top.BusinessKey, top.State.isSuspended()
	foreign.Starter = cmp.Or(top.Starter, top.PastStarter)
	foreign.StartedAt = cmp.Or(top.StartedAt, top.PastStartedAt).in(r.Zone)
	for _, l := range r.links {
		if l.Type == "starter" {
			foreign.Starter = cmp.Or(foreign.Starter, l.User)
		}
	}
	return foreign, top.Definition
}

func (r *record) convert(foreign *api.ForeignInstance) {
	foreign.DefinitionID, foreign.Version = r.version.Key, r.version.Becomes
	if foreign.StartedAt.IsZero() {
		foreign.StartedAt = r.version.DeployedAt.in(r.Zone)
		r.note("the database does not say when it started, so it has the time of its definition's deployment")
	}
	if r.hasFiles {
		r.note("its attachments stay behind")
	}
	for _, l := range r.links {
		if !slices.Contains([]string{"candidate", "starter", "participant", "assignee", "owner"}, l.Type) {
			r.note("its identity links of the type %s stay behind", l.Type)
		}
	}
	r.notePastLocals()
	foreign.Past, foreign.Comments = r.past()
	if r.top() == nil {
		r.convertEnd(foreign)
		return
	}
	s := newStanding(r)
	foreign.Variables = s.takeVariables(r.id)
	foreign.At, foreign.Watchers = s.positions()
}

// candidates are by task, each sorted and named once.
func (r *record) candidates() map[string]api.People {
	all := map[string]api.People{}
	for _, l := range r.links {
		people := all[l.Task]
		if l.Type == "candidate" && l.User != "" {
			people.UserIDs = append(people.UserIDs, l.User)
		} else if l.Type == "candidate" && l.Group != "" {
			people.GroupIDs = append(people.GroupIDs, l.Group)
		}
		all[l.Task] = people
	}
	distinct := func(ids []string) []string { return slices.Compact(slices.Sorted(slices.Values(ids))) }
	for id, people := range all {
		all[id] = api.People{UserIDs: distinct(people.UserIDs), GroupIDs: distinct(people.GroupIDs)}
	}
	return all
}
