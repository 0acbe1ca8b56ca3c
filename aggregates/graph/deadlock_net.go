package graph

import (
	"slices"

	"github.com/flowledger/flowledger/model"
)

// place is where a token can be: a node's rank, then a slot of that node.
// Places sort so that what is upstream comes first, loops apart.
type place uint32

const (
	slotBits = 20
	// A slot below these is the index of the incoming line on which the token waits.
	running place = 1<<slotBits - 3
	// hung is a scope that is stuck inside.
	hung = running + 1
	// charged is one more firing that is left to a node that does not interrupt.
	charged = running + 2
)

func (p place) rank() int   { return int(p >> slotBits) }
func (p place) slot() place { return p & (1<<slotBits - 1) }

// marking is a state: the places of all tokens, sorted.
type marking []place

func (m marking) with(p place) marking {
	i, _ := slices.BinarySearch(m, p)
	return slices.Insert(m, i, p)
}

func (m marking) without(p place) marking {
	if i, found := slices.BinarySearch(m, p); found {
		return slices.Delete(m, i, i+1)
	}
	return m
}

func (m marking) has(p place) bool {
	_, found := slices.BinarySearch(m, p)
	return found
}

// net is one body, ready to be explored.
type net struct {
	*deadlocks
	body    *Body
	entries []*Node
	// standing, if set, is the one place from which runs start.
	standing *Standing
	// nodes is in reverse postorder.
	nodes []*Node
	// targets says where a token on each line comes to be.
	targets map[*Line]place

	cyclic, hasAndJoin, hasOrJoin, hasFirstJoin, hasHangingScope bool
	// orderMatters says that a search in one order may miss a way to finish.
	orderMatters bool
	// inexact says that any search may, because it limits how often a node fires.
	inexact bool
}

func (d *deadlocks) newNet(body *Body, entries []*Node) *net {
	t := &net{deadlocks: d, body: body, entries: entries}
	t.order()
	for _, n := range t.nodes {
		t.hasAndJoin = t.hasAndJoin || n.joins() && n.Join == model.And
		t.hasOrJoin = t.hasOrJoin || n.joins() && n.Join == model.Or
		t.hasFirstJoin = t.hasFirstJoin || n.Join == model.First
		t.hasHangingScope = t.hasHangingScope || d.summaries[n.Index].mayHang
		t.orderMatters = t.orderMatters || n.waitsForChild() || n.Body != nil
	}
	t.orderMatters = t.orderMatters || t.hasOrJoin || t.hasFirstJoin
	if t.canBlock() {
		t.findTargets()
		t.findInert()
	}
	return t
}

// canBlock is false where no search is needed. Without a cycle, the earliest
// "or" join that has a token always gets its turn.
func (t *net) canBlock() bool { return t.hasAndJoin || t.hasHangingScope || t.hasOrJoin && t.cyclic }

func (n *Node) joins() bool { return len(n.In) > 1 && (n.Join == model.And || n.Join == model.Or) }

func (t *net) order() {
	const open, closed = -1, -2
	var visit func(n *Node)
	visit = func(n *Node) {
		if state := t.rank[n.Index]; state != 0 {
			t.cyclic = t.cyclic || state == open
			return
		}
		t.rank[n.Index] = open
		for _, attached := range n.Attached {
			visit(attached)
		}
		for _, line := range slices.Backward(n.Out) {
			visit(line.To)
		}
		t.rank[n.Index] = closed
		t.nodes = append(t.nodes, n)
	}
	for _, n := range slices.Concat(t.entries, t.body.Listeners) {
		visit(n)
	}
	slices.Reverse(t.nodes)
	for rank, n := range t.nodes {
		t.rank[n.Index] = rank
	}
}

func (t *net) place(n *Node, slot place) place { return place(t.rank[n.Index])<<slotBits | slot }

func (t *net) findTargets() {
	t.targets = make(map[*Line]place, len(t.nodes))
	for _, n := range t.nodes {
		for i, line := range n.In {
			slot := running
			if n.joins() && (n.Join == model.Or || !line.Loop) || n.Join == model.First && !line.Loop {
				slot = place(i)
			}
			t.targets[line] = t.place(n, slot)
		}
	}
}

// findInert marks the nodes whose tokens never meet another's and cannot end
// the body. Whether such a node fires makes no difference to the rest.
func (t *net) findInert() {
	for _, n := range t.nodes {
		t.inert[n.Index] = true
	}
	var stir func(n *Node)
	stir = func(n *Node) {
		if n == nil || !t.inert[n.Index] {
			return
		}
		t.inert[n.Index] = false
		stir(n.Host)
		for _, line := range n.In {
			stir(line.From)
		}
	}
	for _, n := range t.nodes {
		if n.joins() || n.Join == model.First || n.endsBody() || len(t.summaries[n.Index].throws) > 0 {
			stir(n)
		}
	}
	t.inexact = slices.ContainsFunc(t.nodes, t.firesAside)
}

// cancels reports whether a watcher ends what it watches.
func (n *Node) cancels() bool { return n.Interrupts() || n.Type == model.Error }

// firesAside reports whether the node adds tokens that matter, while what it watches goes on.
func (t *net) firesAside(n *Node) bool {
	return n.canWatch() && n.Watches() && !n.cancels() && !t.inert[n.Index]
}

// put adds a token, and arms what watches the node if it now runs.
func (t *net) put(m marking, p place) marking {
	if p.slot() == running {
		m = t.charge(m, t.nodes[p.rank()].Attached)
	}
	return m.with(p)
}

// charge lets each of the watchers fire once, or twice if it can repeat.
func (t *net) charge(m marking, watchers []*Node) marking {
	for _, n := range watchers {
		if p := t.place(n, charged); t.firesAside(n) && !m.has(p) {
			m = m.with(p)
			if timer, isTimer := n.Spec.(*Timer); !isTimer || timer.Repeats() {
				m = m.with(p)
			}
		}
	}
	return m
}

// leave takes a running token off a node, and disarms what watches it.
func (t *net) leave(m marking, n *Node) marking {
	m = m.without(t.place(n, running))
	if !m.has(t.place(n, running)) {
		for _, attached := range n.Attached {
			m = m.without(t.place(attached, charged)).without(t.place(attached, charged))
		}
	}
	return m
}

// beginnings gives the markings from which runs start. What follows an
// interrupting listener does not depend on when it fires, so it is one of them.
func (t *net) beginnings() []marking {
	if t.standing != nil {
		return []marking{t.markingOf(*t.standing)}
	}
	var markings []marking
	for _, n := range t.entries {
		markings = append(markings, t.charge(t.put(nil, t.place(n, running)), t.body.Listeners))
	}
	for _, n := range t.body.Listeners {
		if n.cancels() {
			markings = append(markings, t.put(nil, t.place(n, running)))
		}
	}
	return markings
}
