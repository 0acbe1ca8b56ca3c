package expression

import (
	"regexp"
	"regexp/syntax"

	"github.com/flowledger/flowledger/model"
)

// One budget bounds both time and memory: a step is an operation, an element
// read or made, or bytesPerStep of text.
const (
	maxSteps     = 1_000_000
	bytesPerStep = 16

	maxPatternSize = 2000
)

func (r *run) spend(steps int) {
	if steps < 0 || steps > maxSteps-r.steps {
		fail("the expression takes more than %d steps; leave work of this size to a service", maxSteps)
	}
	r.steps += steps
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

// pattern compiles a regular expression, and gives its size: matching takes
// that many operations for each byte, at worst.
func (r *run) pattern(source string) (*regexp.Regexp, int) {
	size := len(source)
	if size <= maxPatternSize {
		size = patternSize(must(syntax.Parse(source, syntax.Perl)))
	}
	if size > maxPatternSize {
		fail("the pattern %.40q is too large; shorten it or lower its repeat counts", source)
	}
	r.spend(50 + 10*len(source) + 4*size)
	return must(regexp.Compile(source)), size
}

func patternSize(pattern *syntax.Regexp) int {
	size := 1
	if pattern.Op == syntax.OpLiteral {
		size = len(pattern.Rune)
	}
	for _, sub := range pattern.Sub {
		size += patternSize(sub)
	}
	return size * max(1, pattern.Min, pattern.Max)
}
