package graph

import (
	"slices"

	"github.com/flowledger/flowledger/model"
)

// move is one way in which a running node can end.
type move struct {
	to []place
	// endsBody is a terminate, or an error that leaves the body.
	endsBody bool
}

// maxFreeLines bounds the conditions of one "or" split whose every combination is tried.
const maxFreeLines = 12

// movesOf gives every way in which a node can end, and remembers them.
func (s *searcher) movesOf(n *Node) []move {
	rank := s.rank[n.Index]
	if s.moves[rank] != nil {
		return s.moves[rank]
	}
	var moves []move
	if n.Type == model.End {
		moves = append(moves, move{endsBody: n.endsBody()})
	}
	byOutcome := map[model.Outcome][]*Line{}
	for _, line := range n.Out {
		byOutcome[line.On] = append(byOutcome[line.On], line)
	}
	for _, outcome := range s.outcomesOf(n) {
		if lines := byOutcome[outcome]; len(lines) > 0 {
			moves = append(moves, s.split(n.Split, lines)...)
		} else if outcome != model.Reject || s.thorough {
			moves = append(moves, move{})
		}
	}
	if s.thorough && n.waitsForChild() {
		// The child may give an outcome that has no line. That is no reason to warn, but a way to finish.
		moves = append(moves, move{})
	}
	if s.summaries[n.Index].mayHang {
		moves = append(moves, move{to: []place{s.place(n, hung)}})
	}
	if n.Body != nil && len(s.uncaught(n)) > 0 {
		moves = append(moves, move{endsBody: true})
	}
	for _, attached := range n.Attached {
		if attached.cancels() {
			moves = append(moves, move{to: []place{s.place(attached, running)}})
		}
	}
	if len(moves) == 0 {
		// A scope that never ends, or only with a rejection: not a deadlock.
		moves = append(moves, move{endsBody: true})
	}
	s.moves[rank] = moves
	return moves
}

func (s *searcher) outcomesOf(n *Node) []model.Outcome {
	var outcomes []model.Outcome
	switch inner := s.summaries[n.Index]; {
	case n.Type == model.End:
	case n.Body != nil:
		if !inner.doomed {
			outcomes = append(outcomes, inner.outcomes...)
		}
		if n.Each != nil {
			outcomes = append(outcomes, "")
		}
	default:
		outcomes = append(outcomes, "")
		for _, line := range n.Out {
			if n.canGive(line.On) {
				outcomes = append(outcomes, line.On)
			}
		}
	}
	slices.Sort(outcomes)
	return slices.Compact(outcomes)
}

func (s *searcher) split(gate model.Gate, lines []*Line) []move {
	var always, free, fallback []place
	var moves []move
	for _, line := range lines {
		switch target := s.targets[line]; {
		case gate != model.And && gate != model.Or:
			// Any one line; of a race, only the winner's leaves a mark.
			moves = append(moves, move{to: []place{target}})
		case gate == model.And || line.Condition == "" && !line.Default:
			always = append(always, target)
		case line.Default:
			fallback = append(fallback, target)
		default:
			free = append(free, target)
		}
	}
	if moves != nil {
		return moves
	}
	slices.Sort(always)
	if len(free) > maxFreeLines {
		s.partial = true
		always, free = append(always, free[maxFreeLines:]...), free[:maxFreeLines]
	}
	for choice := 0; choice < 1<<len(free) && (choice == 0 || s.spend(len(always)+len(free))); choice++ {
		to := slices.Clone(always)
		for i, target := range free {
			if choice&(1<<i) != 0 {
				to = append(to, target)
			}
		}
		if len(to) == 0 {
			to = fallback
		}
		if len(to) > 0 {
			moves = append(moves, move{to: to})
		}
	}
	return moves
}

// apply changes the marking in place.
func (s *searcher) apply(m marking, n *Node, chosen move) marking {
	m = s.leave(m, n)
	for _, p := range chosen.to {
		m = s.put(m, p)
	}
	return m
}

// waitingAt gives the tokens on a node's incoming lines.
func (s *searcher) waitingAt(m marking, n *Node) marking {
	from, _ := slices.BinarySearch(m, s.place(n, 0))
	to, _ := slices.BinarySearch(m, s.place(n, running))
	return m[from:to]
}

// emptyLines gives the incoming lines that a join looks at and that have no token.
func (s *searcher) emptyLines(m marking, join *Node) []*Line {
	s.spend(len(join.In))
	var empty []*Line
	waiting := s.waitingAt(m, join)
	for i, line := range join.In {
		if !waiting.has(s.place(join, place(i))) && (join.Join == model.Or || !line.Loop) {
			empty = append(empty, line)
		}
	}
	return empty
}

func (s *searcher) ready(m marking, join *Node) bool {
	if join.Join == model.First {
		return true
	}
	empty := s.emptyLines(m, join)
	if len(empty) == 0 || join.Join == model.And {
		return len(empty) == 0
	}
	upstream := s.upstreamOf(m, join, empty)
	return !slices.ContainsFunc(m, func(p place) bool { return p.slot() != charged && upstream.Has(s.nodes[p.rank()]) })
}

// upstreamOf spares the search when no token could be in the set.
func (s *searcher) upstreamOf(m marking, join *Node, lines []*Line) NodeSet {
	rank := s.rank[join.Index]
	if m[0].rank() == rank && (!s.cyclic || m[len(m)-1].rank() == rank) {
		return NodeSet{}
	}
	set, work := s.g.Upstream(join, lines)
	s.spend(work + len(m))
	return set
}

// join starts a node that is ready, changing the marking in place.
func (s *searcher) join(m marking, n *Node) marking {
	var cancelled NodeSet
	if n.Join == model.First {
		cancelled = s.upstreamOf(m, n, slices.DeleteFunc(slices.Clone(n.In), func(line *Line) bool { return line.Loop }))
	}
	s.spend(len(m))
	first, end := s.place(n, 0), s.place(n, running)
	taken := end
	m = slices.DeleteFunc(m, func(p place) bool {
		if p < first || p >= end {
			return cancelled.Has(s.nodes[p.rank()])
		}
		again := p == taken
		taken = p
		return !again || n.Join == model.First
	})
	return s.put(m, end)
}
