package instance

import (
	"slices"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// landing is a node to move to, and the innermost live scope around it.
type landing struct {
	node  *graph.Node
	scope events.VisitID
	// through are the scopes between the two, outermost first.
	through []*graph.Node
}

func (m *mover) selectLeft(nodes []string) error {
	for _, node := range values.Union(nil, nodes) {
		found := m.selectBoth(
			func(v *Visit) bool { return v.Node == node && v.Watch == 0 && !v.Run },
			func(t Token) bool { return t.To == node })
		if !found.any() {
			return api.InvalidRequest.Errorf("cannot move from %.130q: the instance does not wait there", node)
		}
		m.left.visits, m.left.tokens = append(m.left.visits, found.visits...), append(m.left.tokens, found.tokens...)
	}
	visits, tokens := values.SetOf(m.left.visits), values.SetOf(m.left.tokens)
	for i := range m.Visits {
		v := &m.Visits[i]
		m.gone[v.Visit] = visits[v.Visit] || m.gone[v.Scope]
		if visits[v.Visit] {
			m.origins = append(m.origins, v.Scope)
		}
		if visits[v.Visit] && m.cameBy == nil && len(v.Tokens) > 0 {
			m.cameBy = v.Tokens[:1]
		}
	}
	for _, token := range m.Tokens {
		if tokens[token.TokenID] {
			m.origins = append(m.origins, token.Scope)
		}
	}
	return nil
}

// around gives some scopes and all that hold them.
func (s *State) around(scopes []events.VisitID) map[events.VisitID]bool {
	all := map[events.VisitID]bool{0: true}
	for _, id := range scopes {
		for ; !all[id]; id = s.Visit(id).Scope {
			all[id] = true
		}
	}
	return all
}

func (m *mover) landings(nodes []string) (all []landing, err error) {
	leftIn := m.around(m.origins)
	for _, id := range values.Union(nil, nodes) {
		node := m.Graph.Node(id)
		if node == nil {
			return nil, api.InvalidRequest.Errorf("cannot move to %.130q: version %d has no such node", id, m.Version)
		}
		if node.Watches() {
			return nil, api.InvalidRequest.Errorf("cannot move to %.130q: it only watches; name the node that follows it", id)
		}
		found, err := m.landingsAt(node, leftIn)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, nil
}

// landingsAt gives one landing, or one in each run that the move leaves something in.
func (m *mover) landingsAt(node *graph.Node, leftIn map[events.VisitID]bool) (all []landing, err error) {
	var through []*graph.Node
	for scope := node.Parent; scope != nil; scope = scope.Parent {
		live := m.selectVisits(func(v *Visit) bool { return v.Node == scope.ID && v.each == nil && !m.gone[v.Visit] }).visits
		for _, id := range live {
			if len(live) == 1 || leftIn[id] {
				all = append(all, landing{node, id, through})
			}
		}
		if len(all) > 0 {
			return all, nil
		}
		if len(live) > 0 || scope.Each != nil {
			return nil, api.InvalidRequest.Errorf("cannot move to %.130q: it is not clear which run of %.130q is meant; "+
				"move from a node inside that, or to the whole of it", node.ID, scope.ID)
		}
		through = slices.Insert(through, 0, scope)
	}
	return []landing{{node, 0, through}}, nil
}

// selectEmptiedScopes cancels the scopes that the move leaves nothing in, which would otherwise go on as if done.
// A run does count as done, if others go on.
func (m *mover) selectEmptiedScopes(landings []landing) {
	var homes []events.VisitID
	for _, l := range landings {
		homes = append(homes, l.scope)
	}
	busy, leftIn, tokens := m.around(homes), m.around(m.origins), values.SetOf(m.left.tokens)
	for _, token := range m.Tokens {
		busy[token.Scope] = busy[token.Scope] || !tokens[token.TokenID]
	}
	for i := range slices.Backward(m.Visits) {
		switch v := &m.Visits[i]; {
		case v.Watch > 0 || m.gone[v.Visit]:
		case busy[v.Visit] || !leftIn[v.Visit]:
			busy[v.Scope] = true
		case !v.Run:
			m.left.visits = append(m.left.visits, v.Visit)
		}
	}
}
