package graph

import (
	"github.com/flowledger/flowledger/aggregates/schedule"
	"github.com/flowledger/flowledger/model"
)

// asking checks the keys that say who is not asked.
func (s subject) asking(t *Task, n *Node) {
	oneOf(s, "ifRepeated", t.IfRepeated, model.RepeatedSkip)
	oneOf(s, "ifStarter", t.IfStarter, model.StarterSkip, model.StarterManager)
	if t.ExcludeStarter && t.IfStarter == model.StarterSkip {
		s.warn("unused_key", `"ifStarter": "skip" has no effect, since "excludeStarter" leaves the starter out; remove one`)
	}
	for _, id := range t.DistinctFrom {
		if other := s.v.g.nodes[id]; other == nil {
			s.fail("unknown_node", "distinctFrom names %.130q, but there is no such node; name an earlier task", id)
		} else if other == n || other.Type != model.Task {
			s.fail("bad_value",
				`distinctFrom names %.130q, which is no other task; name an earlier one, or use "excludeStarter"`, id)
		}
	}
}

// calendar checks a calendar's id, and the durations that count by it.
func (s subject) calendar(key, id string, durations ...model.Duration) {
	if id == "" {
		return
	}
	s.id(key, id)
	for _, duration := range durations {
		if _, err := schedule.ParseDuration(duration); err != nil {
			continue // It is absent, or has been reported.
		}
		if _, err := schedule.ParseWorking(duration); err != nil {
			s.fail("bad_duration", "%v", err)
		}
	}
}
