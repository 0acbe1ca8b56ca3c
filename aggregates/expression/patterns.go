package expression

import (
	"regexp"
	"regexp/syntax"
	"strings"
)

const (
	maxPatternSize = 2000

	// classWork is for a Unicode class such as \pL, and foldWork for a range beyond ASCII where case is ignored: the
	// parser goes through every character of it.
	classWork, foldWork = 2000, 150_000
	// maxCheckWork is the most that a pattern may cost to be checked when its expression is compiled.
	maxCheckWork = 10_000
)

var (
	ignoresCase = regexp.MustCompile(`\(\?[a-zA-Z]*i`)
	wideRange   = regexp.MustCompile(`-(?:\\x\{|[^\x00-\x7f])`)
)

// pattern is a compiled regular expression. Matching takes size operations for each byte, at worst.
type pattern struct {
	*regexp.Regexp
	size int
}

func (r *run) matches(whole, source string) bool {
	p, known := r.patterns[source]
	if !known {
		r.charge(parseWork(source))
		p.size = checkedSize(source)
		r.spend(50 + 10*len(source) + 4*p.size)
		p.Regexp = must(regexp.Compile(source))
		if r.patterns == nil {
			r.patterns = map[string]pattern{}
		}
		r.patterns[source] = p
	}
	steps := p.size * len(whole) / bytesPerStep
	r.spend(steps)
	r.charge(p.size + 3*steps)
	return p.MatchString(whole)
}

// parseWork is what a pattern costs to parse, beyond its length.
func parseWork(source string) int {
	if len(source) > maxPatternSize {
		return 0
	}
	work := classWork * (strings.Count(source, `\p`) + strings.Count(source, `\P`))
	if ignoresCase.MatchString(source) {
		work += foldWork * len(wideRange.FindAllStringIndex(source, -1))
	}
	return work
}

// checkedSize fails for a pattern that is wrong or too large.
func checkedSize(source string) int {
	size := len(source)
	if size <= maxPatternSize {
		size = patternSize(must(syntax.Parse(source, syntax.Perl)))
	}
	if size > maxPatternSize {
		fail("the pattern %.40q is too large; shorten it or lower its repeat counts", source)
	}
	return size
}

func patternSize(parsed *syntax.Regexp) int {
	size := 1
	if parsed.Op == syntax.OpLiteral {
		size = len(parsed.Rune)
	}
	for _, sub := range parsed.Sub {
		size += patternSize(sub)
	}
	return size * max(1, parsed.Min, parsed.Max)
}
