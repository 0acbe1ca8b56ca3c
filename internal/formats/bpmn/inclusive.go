package bpmn

import (
	"slices"

	"github.com/flowledger/flowledger/internal/formats/foreign"
)

// warnOfInclusiveLoops marks where Activiti has a fault that we do not copy. There even an inclusive gateway that only
// splits waits for every token that could reach it, also one that would have to come round a loop.
func (b *body) warnOfInclusiveLoops(steps []*step) {
	const mostSteps = 1000 // The search is quadratic.
	if !b.isActiviti || len(steps) > mostSteps {
		return
	}
	for _, s := range steps {
		if s.element.name != "inclusiveGateway" || !s.forks() {
			continue
		}
		ahead := s.ahead()
		isRival := func(other *step) bool { return other != s && ahead[other] && other.forks() }
		if ahead[s] && slices.ContainsFunc(steps, isRival) {
			b.Warn(foreign.Assumed, s.ID, s.element.line,
				"within a loop, Activiti may hold this inclusive gateway up for a parallel branch, even for ever; here it goes on")
		}
	}
}

func (s *step) forks() bool {
	return len(s.next) > 1 && (s.element.name == "inclusiveGateway" || s.element.name == "parallelGateway")
}

func (s *step) ahead() map[*step]bool {
	reached := map[*step]bool{}
	for queue := slices.Clone(s.next); len(queue) > 0; queue = queue[1:] {
		if !reached[queue[0]] {
			reached[queue[0]] = true
			queue = append(queue, queue[0].next...)
		}
	}
	return reached
}
