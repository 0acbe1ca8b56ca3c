package graph

import (
	"encoding/binary"
	"slices"
)

const (
	// stateCost is the work that keeping a state costs, besides its tokens.
	stateCost = 60
	// maxStuck bounds the deadlocks reported for one body.
	maxStuck = 5
)

// finding is the result of a search.
type finding struct {
	stuck []stuckRun
	// mayHang also counts runs that are stuck inside a scope.
	mayHang   bool
	doomed    bool
	exhausted bool
}

type stuckRun struct {
	join    *Node
	missing *Line
	trace   []string
}

// searcher goes through a net's markings breadth first, so that traces are short.
//
// Tokens on different branches seldom affect each other, so it moves only the
// earliest one that can, and a wide fork costs the sum of its branches and not
// their product. A thorough search tries every order.
type searcher struct {
	*net
	thorough bool
	budget   *int
	moves    [][]move // by rank

	states []state
	known  map[string]int
	key    []byte
	steps  []step

	finding
	finishes bool
	// partial says that some choices were not tried.
	partial bool
}

type state struct {
	marking marking
	// last is the step that led here, or -1.
	last  int
	from  []int
	stuck bool
}

// step is a node that ran, in a chain that leads back to the start.
type step struct {
	node     *Node
	previous int
}

func search(t *net, thorough bool, budget *int) finding {
	s := &searcher{
		net: t, thorough: thorough, budget: budget, moves: make([][]move, len(t.nodes)),
		known: map[string]int{},
	}
	if !thorough && !t.inexact {
		s.narrowFunnels()
	}
	for _, m := range t.beginnings() {
		s.reach(m, -1, -1)
	}
	for i := 0; i < len(s.states) && s.spend(0); i++ {
		s.expand(i)
	}
	s.exhausted = !s.spend(0) || s.partial
	s.doomed = !s.exhausted && !s.finishes && s.mayHang && s.allLeadToStuck()
	return s.finding
}

// spend reports whether there is budget left.
func (s *searcher) spend(work int) bool {
	*s.budget -= work
	return *s.budget > 0
}

func (s *searcher) record(n *Node, previous int) int {
	s.steps = append(s.steps, step{n, previous})
	return len(s.steps) - 1
}

// movable gives the places of the tokens that can move: all, or only the earliest.
func (s *searcher) movable(m marking, into []place) []place {
	for i := 0; i < len(m) && (s.thorough || len(into) == 0); i++ {
		switch p, n := m[i], s.nodes[m[i].rank()]; {
		case p.slot() == running:
			if i == 0 || m[i-1] != p {
				into = append(into, p)
			}
		case p.slot() < running:
			if s.ready(m, n) {
				into = append(into, p)
			}
			i += len(s.waitingAt(m, n)) - 1
		}
	}
	return into
}

// reach takes the marking over, runs it on for as long as there is no choice
// and no way back, and keeps the state in which that ends.
func (s *searcher) reach(m marking, from, last int) {
	var buffer [1]place
	for floor := place(0); !s.thorough && !s.inexact && s.spend(4+len(m)/16); {
		next := s.movable(m, buffer[:0])
		if len(next) == 0 || next[0] < floor {
			break
		}
		floor = next[0] + 1
		n := s.nodes[next[0].rank()]
		if next[0].slot() != running {
			m = s.join(m, n)
			continue
		}
		moves := s.movesOf(n)
		if len(moves) > 1 || moves[0].endsBody {
			break
		}
		m, last = s.apply(m, n, moves[0]), s.record(n, last)
	}
	s.spend(stateCost + len(m))
	s.key = s.key[:0]
	for _, p := range m {
		s.key = binary.LittleEndian.AppendUint32(s.key, uint32(p))
	}
	index, ok := s.known[string(s.key)]
	if !ok {
		index = len(s.states)
		s.known[string(s.key)] = index
		s.states = append(s.states, state{marking: m, last: last})
	}
	if from >= 0 {
		s.states[index].from = append(s.states[index].from, from)
	}
}

func (s *searcher) expand(index int) {
	m, last := s.states[index].marking, s.states[index].last
	if !slices.ContainsFunc(m, func(p place) bool { return p.slot() != charged }) {
		s.finishes = true
		return
	}
	next := s.movable(m, nil)
	if len(next) == 0 {
		s.states[index].stuck = true
		s.noteStuck(m, last)
	}
	for _, p := range next {
		n := s.nodes[p.rank()]
		if p.slot() != running {
			s.reach(s.join(slices.Clone(m), n), index, last)
			continue
		}
		ran := s.record(n, last)
		for _, chosen := range s.movesOf(n) {
			if chosen.endsBody {
				s.finishes = true
			} else if s.spend(len(chosen.to)) {
				s.reach(s.apply(slices.Clone(m), n, chosen), index, ran)
			}
		}
	}
	for _, p := range m {
		if p.slot() == charged && s.spend(1) {
			s.reach(s.put(slices.Clone(m).without(p), s.place(s.nodes[p.rank()], running)), index, last)
		}
	}
}

func (s *searcher) noteStuck(m marking, last int) {
	s.mayHang = true
	if len(s.stuck) == maxStuck || slices.ContainsFunc(m, func(p place) bool { return p.slot() == hung }) {
		return
	}
	join := s.nodes[m[slices.IndexFunc(m, func(p place) bool { return p.slot() < running })].rank()]
	if slices.ContainsFunc(s.stuck, func(known stuckRun) bool { return known.join == join }) {
		return
	}
	trace := []string{join.ID}
	for ; last >= 0; last = s.steps[last].previous {
		trace = append(trace, s.steps[last].node.ID)
	}
	slices.Reverse(trace)
	s.stuck = append(s.stuck, stuckRun{join, s.emptyLines(m, join)[0], trace})
}

// allLeadToStuck is false if some run can only go on for ever, which may be meant.
func (s *searcher) allLeadToStuck() bool {
	var queue []int
	leads := make([]bool, len(s.states))
	for i := range s.states {
		leads[i] = s.states[i].stuck
		if leads[i] {
			queue = append(queue, i)
		}
	}
	for i := 0; i < len(queue); i++ {
		for _, from := range s.states[queue[i]].from {
			if !leads[from] {
				leads[from] = true
				queue = append(queue, from)
			}
		}
	}
	return len(queue) == len(s.states)
}
