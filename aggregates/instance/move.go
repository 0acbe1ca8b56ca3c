package instance

import (
	"cmp"
	"slices"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// Move takes an instance from some nodes to others. Work that it goes back past is not undone.
type Move api.Move

func (c Move) decide(d *decision) error {
	if err := d.mustRun("move it"); err != nil {
		return err
	}
	if len(c.From)+len(c.To) == 0 {
		return api.InvalidRequest.Errorf("say which nodes to move from, and to")
	}
	return d.move(c)
}

// launchAt is launch for an instance that starts in the middle.
func (d *decision) launchAt(nodes []string, choices api.Choices) error {
	if err := d.choose(0, d.Graph.Top.Start, "", choices); err != nil {
		return err
	}
	if err := d.move(Move{To: nodes}); err != nil {
		return err
	}
	if !d.Ended() {
		d.arm(d.Graph.Top.Listeners, 0, 0)
	}
	return nil
}

func (d *decision) move(c Move) error {
	m := &mover{decision: d, gone: map[events.VisitID]bool{}, opened: map[place]events.VisitID{}}
	if err := m.selectLeft(c.From); err != nil {
		return err
	}
	landings, err := m.landings(c.To)
	if err != nil {
		return err
	}
	m.selectEmptiedScopes(landings)
	d.payload += len(c.Reason)
	d.record((*events.InstanceMoved)(&c))
	d.cancel(m.left)
	if err := m.land(landings); err != nil {
		return err
	}
	if !d.selectBoth(func(v *Visit) bool { return v.Watch == 0 }, func(Token) bool { return true }).any() {
		return api.InvalidRequest.Errorf("nothing would be left of the instance; name a node to move to, or cancel it")
	}
	if err := m.checkCanFinish(); err != nil {
		return err
	}
	m.start()
	return nil
}

// mover is one move being made.
type mover struct {
	*decision
	// left is what the move cancels, and gone its visits with all that they hold.
	left selection
	gone map[events.VisitID]bool
	// origins are the scopes that it leaves something in, and cameBy a token on the path so far, for later returns.
	origins []events.VisitID
	cameBy  []events.TokenID
	// opened holds the scopes that it has entered, and entered all its visits, in order.
	opened  map[place]events.VisitID
	entered []events.VisitID
}

// land enters the nodes, and starts none. Joins come last, inner ones first, since each looks at what can reach it.
func (m *mover) land(landings []landing) error {
	var joins []place
	for _, l := range landings {
		if err := m.room(1+len(l.through)+len(l.node.In), 0); err != nil {
			return api.TooLarge.Errorf("the move is too large: %v", err)
		}
		scope, err := m.openScopes(l)
		if err != nil {
			return err
		}
		if gathers(l.node) {
			joins = append(joins, place{scope, l.node.ID})
		} else {
			m.enterAt(place{scope, l.node.ID})
		}
	}
	depth := map[place]int{}
	for _, join := range joins {
		node := m.Graph.Node(join.node)
		before, _ := m.Graph.Upstream(node, node.In)
		for _, other := range joins {
			if before.Has(m.Graph.Node(other.node)) {
				depth[join]++
			}
		}
	}
	slices.SortStableFunc(joins, func(a, b place) int { return cmp.Compare(depth[a], depth[b]) })
	for _, join := range joins {
		lines := m.deadLines(join)
		if len(lines) == 0 {
			return api.InvalidRequest.Errorf("cannot move to the join %.130q: each of its branches has arrived or is "+
				"under way; move from one of them", join.node)
		}
		if m.Graph.Node(join.node).Join != model.And {
			lines = lines[:1]
		}
		m.placeTokens(join.scope, lines)
	}
	return nil
}

func (m *mover) enterAt(at place) events.VisitID {
	id := m.enter(&events.NodeEntered{Step: events.Step{Node: at.node}, Scope: at.scope, Tokens: m.cameBy})
	m.entered = append(m.entered, id)
	return id
}

// openScopes gives the scope that is directly around a landing's node.
func (m *mover) openScopes(l landing) (events.VisitID, error) {
	scope := l.scope
	for _, node := range l.through {
		at := place{scope, node.ID}
		if m.opened[at] == 0 {
			m.opened[at] = m.enterAt(at)
			if err := m.setLocals(m.opened[at], node.Spec.(*graph.Scope)); err != nil {
				return 0, api.InvalidRequest.Errorf("cannot move into %.130q: %v", node.ID, err)
			}
		}
		scope = m.opened[at]
	}
	return scope, nil
}

// checkCanFinish looks at each scope that the move has changed.
func (m *mover) checkCanFinish() error {
	changed := append(slices.Clone(m.origins), 0)
	for _, id := range m.entered {
		changed = append(changed, m.Visit(id).Scope)
	}
	for _, token := range m.Tokens {
		changed = append(changed, token.Scope)
	}
	if line := m.hopelessLine(changed); line != nil {
		return api.InvalidRequest.Errorf("the instance could never finish: the join %.130q would wait for ever for "+
			"a token from %.130q; move that branch too, or name the join among the nodes to move to",
			line.To.ID, line.From.ID)
	}
	return nil
}

func (m *mover) start() {
	isOpened := map[events.VisitID]bool{}
	for _, id := range m.opened {
		isOpened[id] = true
	}
	for _, id := range m.entered {
		if !isOpened[id] && m.Visit(id) != nil {
			m.decision.start(id)
		}
	}
	for _, id := range slices.Backward(m.entered) {
		if isOpened[id] {
			m.armScope(id)
		}
	}
}
