package instance

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// standingApprovers gives those who have, in person, approved the request as it now is, before a visit asks them. An
// approval from before a return, a loop back or an edit of the inputs does not stand.
func (d *decision) standingApprovers(id events.VisitID) (users []string) {
	visits := lineage(d.allVisits())
	d.work += (len(visits) + len(d.closed)) / 4
	turn, spoken := d.turnBegan(visits, id), map[string]bool{RootActor: true}
	for _, item := range slices.Backward(d.closed[d.lastEdit():]) {
		if item.Outcome == returned {
			break
		}
		inPerson := item.Status == api.ItemFinished && item.Skipped == "" && item.Voice(item.By) == item.By
		if !inPerson || item.Visit < turn || item.Visit == id || spoken[item.By] ||
			visits.visit(item.Visit).Node == d.Graph.Top.Start.ID {
			continue
		}
		spoken[item.By] = true
		if item.Outcome == model.Approve {
			users = append(users, item.By)
		}
	}
	slices.Reverse(users)
	return users
}

// turnBegan is the first visit after the last loop back, as seen from another.
func (d *decision) turnBegan(visits lineage, id events.VisitID) events.VisitID {
	here := visits.visit(id)
	// later holds the repeating nodes of which a later run has been passed.
	later := map[events.VisitID]events.VisitID{}
	for i := range slices.Backward(visits) {
		v := &visits[i]
		if slices.ContainsFunc(v.Tokens,
			func(t events.TokenID) bool { return d.onLoop(Token{Token: events.Token{TokenID: t}}) }) {
			return v.Visit
		}
		// A cycle with several ways in has no line that is the way back.
		if v.Visit < id && !v.Run && v.Node == here.Node && v.Scope == here.Scope {
			return v.Visit + 1
		}
		if node := d.Graph.Node(v.Node); v.Run && node != nil && node.Each != nil && node.Each.While != "" {
			if next, again := later[v.Scope]; again {
				return next
			}
			later[v.Scope] = v.Visit
		}
	}
	return 0
}

// lastEdit is how many items had been closed when an input last changed.
func (d *decision) lastEdit() (closed int) {
	for _, field := range d.Graph.Model.Inputs {
		closed = max(closed, d.editedAt[field.Name])
	}
	for name := range d.Variables {
		closed = max(closed, d.editedAt[name])
	}
	return closed
}

// noteEdits remembers which variables are about to get other values.
func (s *State) noteEdits(changes model.Variables) { s.noteEditsAfter(len(s.closed), changes) }

// noteRecomputed counts what follows from a form as a part of the decision that came with it.
func (s *State) noteRecomputed(changes model.Variables, at time.Time, actor string) {
	closed := len(s.closed)
	if closed > 0 && s.closed[closed-1].By == actor && s.closed[closed-1].ClosedAt.Equal(at) {
		closed--
	}
	s.noteEditsAfter(closed, changes)
}

func (s *State) noteEditsAfter(closed int, changes model.Variables) {
	if closed == 0 {
		return
	}
	var edited map[string]int
	for name, value := range changes {
		if s.editedAt[name] >= closed || values.Equal(s.Values[name], value) {
			continue
		}
		if edited == nil {
			edited = map[string]int{}
		}
		edited[name] = closed
	}
	s.editedAt = merged(s.editedAt, edited)
}

// Approvers gives those who approved at the last visit to a task that asked anyone: in all its runs, if it repeats.
func (v view) Approvers(node string) (users []string, work int, err error) {
	if v.graph == nil {
		return nil, 0, errors.New("approvers() cannot be used in a call's outputs; have the child set a variable with it")
	}
	if found := v.graph.Node(node); found == nil || found.Task() == nil {
		return nil, 0, fmt.Errorf("there is no task %.130q; give approvers() the id of one", node)
	}
	s := v.state
	visits := lineage(s.allVisits())
	// stay is a visit, or for a run the visit to the whole repeating node.
	stay := func(item *Item) events.VisitID {
		if at := visits.visit(item.Visit); at.Run {
			return at.Scope
		}
		return item.Visit
	}
	var last events.VisitID
	for _, list := range [...][]Item{s.closed, s.Items} {
		for i := range list {
			if visits.visit(list[i].Visit).Node == node {
				last = max(last, stay(&list[i]))
			}
		}
	}
	for i := range s.closed {
		if item := &s.closed[i]; item.Outcome == model.Approve && stay(item) == last {
			users = append(users, item.Voice(item.By))
		}
	}
	return values.Union(nil, users), len(visits) + len(s.closed) + len(s.Items), nil
}
