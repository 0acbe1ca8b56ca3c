package instance

import (
	"cmp"
	"slices"
	"strings"

	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// Return sends a request back to a task that it came through, or to its starter.
type Return struct {
	Item        events.ItemNumber
	To, Comment string
}

func (c Return) decide(d *decision) error {
	item, err := d.heldItem(c.Item, "return")
	if err != nil {
		return err
	}
	path := lineage(d.allVisits())
	targets := d.returnTargets(path, item.Visit)
	i := slices.IndexFunc(targets, func(v *Visit) bool { return v.Node == c.To })
	if i < 0 {
		return api.InvalidRequest.Errorf(
			"cannot return to %q: this request did not come here through such a task; it can return to: %s",
			c.To, cmp.Or(strings.Join(nodesOf(targets), ", "), "nowhere"))
	}
	d.recordAct(item, &events.WorkItemReturned{Item: item.Item, To: c.To, Comment: c.Comment})
	d.rewind(path, targets[i])
	return nil
}

// lineage is all visits of an instance, in the order of their ids.
type lineage []Visit

func (l lineage) visit(id events.VisitID) *Visit { return &l[id-1] }

// causes gives the visits that a visit directly follows from.
func (v *Visit) causes() []events.VisitID {
	causes := []events.VisitID{v.Host, v.Scope}
	for _, token := range v.Tokens {
		causes = append(causes, token.From)
	}
	return slices.DeleteFunc(causes, func(id events.VisitID) bool { return id == 0 })
}

// returnTargets gives the last visit to each task that a visit's token came through, nearest first, and then the start.
func (d *decision) returnTargets(path lineage, from events.VisitID) (targets []*Visit) {
	came, undone, seen := map[events.VisitID]bool{from: true}, values.SetOf(d.undone), map[string]bool{}
	// exited holds the scopes that the token left through their end, whose inside it therefore came through.
	exited := map[events.VisitID]bool{}
	for id := from; id > 0; id-- {
		if !came[id] {
			continue
		}
		for _, cause := range path.visit(id).causes() {
			came[cause] = true
		}
		if v := path.visit(id); !v.LeftAt.IsZero() && v.Outcome != cancelled && v.each == nil {
			exited[id] = true
		}
	}
	for i := range path[:from] {
		if v := &path[i]; exited[v.Scope] && v.Outcome != cancelled && !undone[v.Visit] {
			came[v.Visit], exited[v.Visit] = true, v.each == nil
		}
	}
	for id := from - 1; id > 0; id-- {
		v := path.visit(id)
		node := d.Graph.Node(v.Node)
		if came[id] && !undone[id] && !v.Run && !v.LeftAt.IsZero() && !seen[v.Node] && node != nil &&
			node.Type == model.Task &&
			d.canReopen(path, v) {
			targets, seen[v.Node] = append(targets, v), true
		}
	}
	if start := d.Graph.Top.Start; d.Trigger == nil && d.Parent == nil && path.visit(from).Node != start.ID {
		targets = append(targets, &Visit{NodeEntered: events.NodeEntered{Step: events.Step{Node: start.ID}}})
	}
	return targets
}

// canReopen reports whether the scopes around a past visit are still those of the model, and none a finished run.
func (d *decision) canReopen(path lineage, v *Visit) bool {
	node := d.Graph.Node(v.Node)
	if v.Scope == 0 || node == nil || node.Parent == nil {
		return v.Scope == 0 && node != nil && node.Parent == nil
	}
	scope := path.visit(v.Scope)
	return scope.Node == node.Parent.ID && (scope.LeftAt.IsZero() || !scope.Run && d.canReopen(path, scope))
}

func nodesOf(visits []*Visit) []string {
	nodes := make([]string, len(visits))
	for i, v := range visits {
		nodes[i] = v.Node
	}
	return nodes
}

// rewind cancels all that followed from a past visit, in every branch, and opens its node anew.
func (d *decision) rewind(path lineage, target *Visit) {
	if target.Visit == 0 {
		d.rewindToStart()
		return
	}
	// Finished scopes around the target open again, outermost first. What followed from them is undone too.
	var around []*Visit
	for id := target.Scope; id != 0 && d.Visit(id) == nil; id = path.visit(id).Scope {
		around = slices.Insert(around, 0, path.visit(id))
	}
	sources := map[events.VisitID]bool{target.Visit: true}
	for _, scope := range around {
		sources[scope.Visit] = true
	}
	followers, restored := d.followers(path, target, sources)
	d.cancel(d.selectBoth(
		func(v *Visit) bool { return followers[v.Visit] },
		func(t Token) bool { return followers[t.From] || sources[t.From] }))
	d.owe(events.UndoForReturn, func(work *undoable) bool { return followers[work.Visit] })

	for _, scope := range around {
		d.record(&events.ScopeReopened{Step: scope.Step})
	}
	id := d.enter(&events.NodeEntered{
		Step: events.Step{Node: target.Node}, Scope: target.Scope, Tokens: target.Tokens, Locals: target.Locals,
	})
	restoration := &events.TokensRestored{Undone: []events.VisitID{target.Visit}}
	for i := range path {
		if followers[path[i].Visit] {
			restoration.Undone = append(restoration.Undone, path[i].Visit)
		}
	}
	for _, token := range restored {
		// A migration may have renamed the line since.
		if line := lineInto(d.Graph.Node(token.To), path.visit(token.From).Node, token.Line); line != nil &&
			d.isLive(token.Scope) {
			token.Line = line.ID
			restoration.Tokens = append(restoration.Tokens, token)
		}
	}
	d.record(restoration)
	d.inOrderSent(id, func() {
		d.start(id)
		for _, scope := range around {
			d.armScope(scope.Visit)
		}
	})
}

// followers gives the visits that follow from the sources, and the tokens that they took from other branches.
func (d *decision) followers(
	path lineage, target *Visit, sources map[events.VisitID]bool,
) (map[events.VisitID]bool, []events.Token) {
	followers, undone := map[events.VisitID]bool{}, values.SetOf(d.undone)
	var taken []events.Token
	for i := range path {
		v := &path[i]
		follows := func(token events.TokenID) bool { return followers[token.From] || sources[token.From] }
		inside := followers[v.Scope] || v.Scope == target.Visit
		// What was set off beside a scope around the target does not follow from the target.
		hosted := followers[v.Host] || v.Host == target.Visit
		if undone[v.Visit] || sources[v.Visit] || !inside && !hosted && !slices.ContainsFunc(v.Tokens, follows) {
			continue
		}
		followers[v.Visit] = true
		for _, token := range v.Tokens {
			if !inside && !follows(token) && !undone[token.From] {
				taken = append(taken, events.Token{TokenID: token, To: v.Node, Scope: v.Scope})
			}
		}
	}
	return followers, taken
}

// rewindToStart cancels everything but the listeners, and asks the starter to amend the request.
func (d *decision) rewindToStart() {
	d.cancel(d.selectBoth(
		func(v *Visit) bool { return v.Scope == 0 && (v.Watch == 0 || v.Host != 0) },
		func(t Token) bool { return t.Scope == 0 }))
	d.owe(events.UndoForReturn, anyWork)
	start := d.Graph.Top.Start
	id := d.enter(&events.NodeEntered{Step: events.Step{Node: start.ID}})
	d.openItemFor(d.Starter, events.WorkItemOpened{Item: events.Item{Node: start.ID}, Visit: id, Name: start.Name})
}
