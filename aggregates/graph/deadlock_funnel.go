package graph

import "github.com/flowledger/flowledger/model"

// narrowFunnels takes the choices out of each part of a net that a token can
// leave in only one way, such as a branch with a detour or a loop in it. Each
// of its nodes keeps one move that leads out, so the search keeps no state there.
func (s *searcher) narrowFunnels() {
	const several = ^place(0)
	type way struct {
		from *Node
		move move
	}
	type news struct{ at, exit place }

	passes := make([]bool, len(s.nodes))
	into := map[place][]way{}
	var targets []place
	for rank, n := range s.nodes {
		passes[rank] = s.passesOneToken(n)
		if passes[rank] {
			for _, m := range s.movesOf(n) {
				if into[m.to[0]] == nil {
					targets = append(targets, m.to[0])
				}
				into[m.to[0]] = append(into[m.to[0]], way{n, m})
			}
		}
	}
	var queue []news
	for _, p := range targets {
		if p.slot() != running || !passes[p.rank()] {
			queue = append(queue, news{p, p})
		}
	}
	// Each node's exit goes from unknown to one place to several, so it is queued twice at most.
	exits, kept := make([]place, len(s.nodes)), make([][]move, len(s.nodes))
	for i := 0; i < len(queue); i++ {
		for _, w := range into[queue[i].at] {
			switch rank := s.rank[w.from.Index]; {
			case kept[rank] == nil:
				exits[rank], kept[rank] = queue[i].exit, []move{w.move}
			case exits[rank] == queue[i].exit || exits[rank] == several:
				continue
			default:
				exits[rank] = several
			}
			queue = append(queue, news{s.place(w.from, running), exits[s.rank[w.from.Index]]})
		}
	}
	for rank, moves := range kept {
		if moves != nil && exits[rank] != several {
			s.moves[rank] = moves
		}
	}
}

func (s *searcher) passesOneToken(n *Node) bool {
	if n.Split == model.Or {
		return false
	}
	for _, m := range s.movesOf(n) {
		if len(m.to) != 1 {
			return false
		}
	}
	return true
}
