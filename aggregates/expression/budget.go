package expression

import (
	"errors"

	"github.com/flowledger/flowledger/model"
)

// An expression is bounded twice. Its steps bound its memory: a step is an operation, an element read or made, or
// bytesPerStep of text. Its work bounds its time: that is its steps, and a surcharge on those that are slow, priced so
// that a unit takes at most about a tenth of a microsecond.
const (
	maxSteps     = 1_000_000
	bytesPerStep = 16

	// MaxWork is the most that [Program.Eval] does.
	MaxWork = 1_500_000
)

// ErrOverLimit means that an expression needs more work than it was allowed.
var ErrOverLimit = errors.New("the expression takes too much work; leave work of this size to a service")

func (r *run) spend(steps int) {
	if steps < 0 || steps > maxSteps-r.steps {
		fail("the expression takes more than %d steps; leave work of this size to a service", maxSteps)
	}
	r.steps += steps
	r.charge(steps)
}

// charge pays for work that is about to be done.
func (r *run) charge(work int) {
	if work > r.limit-r.work {
		panic(failure{ErrOverLimit})
	}
	r.work += work
}

// weighAt pays for reading all of a value, with a surcharge on each step.
func (r *run) weighAt(surcharge int, value any, depth int) {
	before := r.steps
	r.weigh(value, depth)
	r.charge(surcharge * (r.steps - before))
}

// weigh pays for reading all of a value. Lists can share their elements, so
// what was cheap to build may be vast to read.
func (r *run) weigh(value any, depth int) {
	if depth > model.MaxDepth {
		fail("a value nests more than %d levels deep", model.MaxDepth)
	}
	// Deep elements cost more, as indented JSON shows.
	r.spend(1 + depth/8)
	switch v := value.(type) {
	case string:
		r.spend(len(v) / bytesPerStep)
	case []any:
		for _, element := range v {
			r.weigh(element, depth+1)
		}
	case map[string]any:
		for key, member := range v {
			r.spend(1 + len(key)/bytesPerStep)
			r.weigh(member, depth+1)
		}
	}
}
