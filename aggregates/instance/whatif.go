package instance

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// WhatIf runs an instance's decoded history against another model, and gives
// the first point at which it would have gone differently, or nil. The
// directory is asked only what the history does not say.
func WhatIf(id string, history []events.Event, draft *graph.Graph, directory Directory) (*api.Divergence, error) {
	r := rerun{was: New(id), now: New(id), draft: draft, people: recorded{Directory: directory}, history: history}
	// What follows its end, such as undoing, takes it nowhere else.
	for len(r.history) > 0 && !r.was.Ended() {
		n := slices.IndexFunc(r.history, func(e events.Event) bool { return e.Last }) + 1
		batch := r.history[:cmp.Or(n, len(r.history))]
		r.history = r.history[len(batch):]
		if divergence, err := r.step(batch); divergence != nil || err != nil {
			return divergence, err
		}
	}
	return nil, nil
}

// rerun keeps an instance as it was beside what it would have been.
type rerun struct {
	was, now *State
	draft    *graph.Graph
	people   recorded
	// history is what has not been replayed yet.
	history []events.Event
	// wasPast and nowPast are the lengths of the two pasts when they were last compared.
	wasPast, nowPast int
}

// step replays one append. The two instances may pause at different places, so they are compared only once the real
// one waits.
func (r *rerun) step(batch []events.Event) (*api.Divergence, error) {
	first := batch[0]
	if _, erases := first.Fact.(events.Erasure); erases || events.ErasesInstance(first.Fact) {
		return nil, r.was.Apply(first.Fact, first.At, first.Actor)
	}
	if _, imports := first.Fact.(*events.InstanceImported); imports {
		return r.takeImport(batch)
	}
	r.people.learn(batch, r.was.pause != nil)
	if r.was.pause == nil {
		if found, err := r.passEarlierDeadlines(first); found != nil || err != nil {
			return found, err
		}
		r.wasPast, r.nowPast = len(r.was.past), len(r.now.past)
	}
	env := Env{Now: first.At, Caller: Caller{ID: first.Actor, Admin: true}, Graph: r.draft, Directory: &r.people}
	refusal := r.replay(batch, env)
	if code := api.CodeOf(refusal); code == api.Unavailable || code == api.Internal {
		return nil, refusal
	}
	for _, e := range batch {
		if err := r.was.Apply(e.Fact, e.At, e.Actor); err != nil {
			return nil, err
		}
	}
	if r.was.pause != nil && refusal == nil {
		return nil, nil
	}
	if err := r.runToWait(env); err != nil {
		return nil, err
	}
	if err := r.skipExtraUndoing(env); err != nil {
		return nil, err
	}

	found, differs := r.compare(first.Revision)
	wasEnds, nowEnds := r.ends(r.was.past[r.wasPast:]), r.ends(r.now.past[r.nowPast:])
	switch {
	case refusal != nil:
		found.Reason = "the model would have refused what happened: " + refusal.Error()
	case differs:
	case len(wasEnds) > 0 && len(nowEnds) > 0 && !reflect.DeepEqual(wasEnds, nowEnds):
		found.Was, found.Now = append(found.Was, wasEnds...), append(found.Now, nowEnds...)
		found.Reason = "it would have reached another end"
	default:
		return nil, nil
	}
	return found, nil
}

// replay sends the rerun the command of an append. If the rerun has not come as far as the real run had, it goes on
// first.
func (r *rerun) replay(batch []events.Event, env Env) error {
	command := replay{rerun: r, batch: batch}
	for {
		facts, next, refusal := Decide(r.now, command, env)
		if len(facts) > 0 {
			r.now = next
		}
		if len(facts) > 0 || !r.now.Paused() {
			return refusal
		}
		if err := r.goOn(env); err != nil {
			return err
		}
	}
}

func (r *rerun) runToWait(env Env) error {
	for r.now.Paused() {
		if err := r.goOn(env); err != nil {
			return err
		}
	}
	return nil
}

func (r *rerun) goOn(env Env) error {
	_, next, err := Decide(r.now, Continue{}, env)
	if err == nil {
		r.now = next
	}
	return err
}

func (r *rerun) compare(revision int) (_ *api.Divergence, differs bool) {
	found := &api.Divergence{
		InstanceID: r.was.ID, Revision: revision, WasStatus: r.was.Status(), NowStatus: r.now.Status(),
		Was: r.stops(r.was, r.rename), Now: r.stops(r.now, func(node string) string { return node }),
	}
	return found, found.WasStatus != found.NowStatus || !reflect.DeepEqual(found.Was, found.Now)
}

// passEarlierDeadlines fires the deadlines and attached timers that the draft makes due before an event, and the
// real run did not.
func (r *rerun) passEarlierDeadlines(next events.Event) (*api.Divergence, error) {
	due := func(v *Visit) bool { return !v.Due.IsZero() && !v.Due.After(next.At) }
	for _, v := range r.now.Visits {
		if !due(&v) || !r.isDeadline(&v) ||
			slices.ContainsFunc(r.was.Visits, func(twin Visit) bool { return due(&twin) && r.rename(twin.Node) == v.Node }) {
			continue
		}
		env := Env{Now: v.Due, Caller: Caller{ID: SystemActor, Admin: true}, Graph: r.draft, Directory: &r.people}
		_, fired, err := Decide(r.now, FireTimer{Visit: v.Visit}, env)
		if err != nil {
			return nil, err
		}
		r.now = fired
		if err := r.runToWait(env); err != nil {
			return nil, err
		}
		if found, differs := r.compare(next.Revision - 1); differs {
			found.Reason = fmt.Sprintf("the time of %q would have run out first", v.Node)
			return found, nil
		}
	}
	return nil, nil
}

// isDeadline tells a timer that competes with other work from one that only delays its token.
func (r *rerun) isDeadline(v *Visit) bool {
	return v.Watch > 0 || r.draft.Node(v.Node).Type == model.Task
}

// rename gives a node the id that the migrations still to come would give it.
func (r *rerun) rename(node string) string {
	if r.draft.Node(node) != nil {
		return node
	}
	for i := range r.history {
		if migrated, ok := r.history[i].Fact.(*events.InstanceMigrated); ok {
			node = cmp.Or(migrated.Nodes[node], node)
		}
	}
	return node
}

// stops gives the nodes that wait, each with the people who hold its items.
func (r *rerun) stops(s *State, rename func(string) string) []api.Stop {
	holders := map[string]events.People{}
	for _, node := range s.active() {
		holders[rename(node)] = events.People{}
	}
	for i := range s.Items {
		node, more := rename(s.Items[i].Node), s.Items[i].Holders()
		holders[node] = events.People{
			UserIDs:  append(holders[node].UserIDs, more.UserIDs...),
			GroupIDs: append(holders[node].GroupIDs, more.GroupIDs...),
		}
	}
	distinct := func(ids []string) []string { return slices.Compact(slices.Sorted(slices.Values(ids))) }
	stops := []api.Stop{}
	for _, node := range slices.Sorted(maps.Keys(holders)) {
		users, groups, departments := holders[node].Split()
		people := api.People{UserIDs: distinct(users), GroupIDs: distinct(groups), DepartmentIDs: distinct(departments)}
		stops = append(stops, api.Stop{Node: node, People: people})
	}
	return stops
}

// ends gives the draft's end nodes among some visits.
func (r *rerun) ends(visits []Visit) (ends []api.Stop) {
	for i := range visits {
		if node := r.draft.Node(visits[i].Node); node != nil && node.Type == model.End {
			ends = append(ends, api.Stop{Node: node.ID})
		}
	}
	slices.SortFunc(ends, func(a, b api.Stop) int { return cmp.Compare(a.Node, b.Node) })
	return slices.CompactFunc(ends, func(a, b api.Stop) bool { return a.Node == b.Node })
}
