package retell

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// reading is a text, with the format and the arguments that made it if those are known.
type reading struct {
	text      string
	quoted    bool
	format    *format
	arguments []reading
	// explained is how many of the text's bytes the formats account for. The reading that explains most is taken.
	explained int
}

const (
	longestMessage = 8 << 10
	// mostTries bounds the ways of dividing one message that are tried.
	mostTries = 500
)

type recogniser struct {
	known map[string]reading
	tries int
}

func recognise(message string) reading {
	if len(message) > longestMessage {
		return reading{text: message}
	}
	r := recogniser{known: map[string]reading{}}
	return r.read(message)
}

func (r *recogniser) read(text string) reading {
	if best, found := r.known[text]; found {
		return best
	}
	best := reading{text: text}
	for _, f := range formats() {
		rest, begins := strings.CutPrefix(text, f.literals[0])
		if !begins || !f.mayEnd(rest) {
			continue
		}
		r.divide(f, rest, nil, func(arguments []reading) {
			found := reading{text: text, format: f, arguments: slices.Clone(arguments), explained: f.size}
			for _, argument := range arguments {
				found.explained += argument.explained
			}
			if found.explained > best.explained && (!f.vague || !slices.ContainsFunc(arguments, isForeignProse)) {
				best = found
			}
		})
	}
	r.known[text] = best
	return best
}

// divide finds each way in which the rest of a text is the format's remaining arguments.
func (r *recogniser) divide(f *format, rest string, arguments []reading, found func([]reading)) {
	next := len(arguments)
	if next == len(f.verbs) {
		if rest == "" {
			found(arguments)
		}
		return
	}
	after := f.literals[next+1]
	least, most := f.verbs[next].span(rest)
	for end := least; end <= most; end++ {
		isLast := next == len(f.verbs)-1
		if !strings.HasPrefix(rest[end:], after) || isLast && rest[end:] != after {
			continue
		}
		r.tries++
		if r.tries > mostTries {
			return
		}
		r.divide(f, rest[end+len(after):], append(arguments, r.argument(f.verbs[next], rest[:end])), found)
	}
}

func (r *recogniser) argument(v verb, text string) reading {
	switch v {
	case quotation, number:
		return reading{text: text, quoted: v == quotation, explained: len(text)}
	case part:
		return r.read(text)
	}
	return reading{text: text}
}

// span gives the least and the most of a text that an argument at its beginning can take.
func (v verb) span(text string) (least, most int) {
	switch v {
	case quotation:
		quoted, _ := strconv.QuotedPrefix(text) // Without one, it takes nothing.
		return max(len(quoted), 1), len(quoted)
	case number:
		digits := len(text) - len(strings.TrimLeft(text, "-0123456789"))
		return max(digits, 1), digits
	}
	return 0, len(text)
}

var prose = regexp.MustCompile(`[a-z] [a-z]`)

func isForeignProse(argument reading) bool {
	return argument.format == nil && !argument.quoted && prose.MatchString(argument.text)
}
