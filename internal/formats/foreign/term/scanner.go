package term

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/model"
)

// SyntaxError is an expression that its own engine would refuse too. Every
// other error of a translator names something that we cannot run.
type SyntaxError struct{ Message string }

func (e *SyntaxError) Error() string { return e.Message }

// Scanner reads source with C-like tokens. After the first failure it acts as
// if the source had ended, so a parser need not check each step.
type Scanner struct {
	// Rest is what has not been read.
	Rest  string
	depth int
	err   error
}

// Failed reports whether anything went wrong.
func (s *Scanner) Failed() bool { return s.err != nil }

// Result gives the translation, or the first failure.
func (s *Scanner) Result(t Term) (Term, error) {
	if t.size > MaxSize {
		s.Refuse("it is too long; move the calculation to a worker")
	}
	if s.err != nil {
		return Constant(nil), s.err
	}
	return t, nil
}

// Refuse records that the source is valid, but cannot run here.
func (s *Scanner) Refuse(format string, arguments ...any) Term {
	return s.Fail(fmt.Errorf(format, arguments...))
}

// Unexpected records a syntax error at the present place.
func (s *Scanner) Unexpected(wanted string) Term {
	found := "the end"
	if !s.AtEnd() {
		found = fmt.Sprintf("%.20q", s.Rest)
	}
	return s.Fail(&SyntaxError{Message: "expected " + wanted + " but found " + found})
}

// Fail records an error, unless there is one already.
func (s *Scanner) Fail(err error) Term {
	if s.err == nil {
		s.err = err
	}
	s.Rest = ""
	return Constant(nil)
}

// Nested runs a rule that may lead back to itself, and bounds how deep that goes.
func (s *Scanner) Nested(rule func() Term) Term {
	if s.depth >= 2*model.MaxDepth {
		return s.Refuse("it nests too deep; simplify it")
	}
	s.depth++
	defer func() { s.depth-- }()
	return rule()
}

// AtEnd skips white space and reports whether nothing is left.
func (s *Scanner) AtEnd() bool {
	s.Rest = strings.TrimLeftFunc(s.Rest, unicode.IsSpace)
	return s.Rest == ""
}

// Sees reports whether a symbol, or a whole word, comes next.
func (s *Scanner) Sees(token string) bool {
	if s.AtEnd() || !strings.HasPrefix(s.Rest, token) {
		return false
	}
	next, _ := utf8.DecodeRuneInString(s.Rest[len(token):])
	return !inName(rune(token[0])) || !inName(next)
}

// Take reads the first of the tokens that comes next and gives it, or "".
func (s *Scanner) Take(tokens ...string) string {
	for _, token := range tokens {
		if s.Sees(token) {
			s.Rest = s.Rest[len(token):]
			return token
		}
	}
	return ""
}

// Expect reads a token that must come next.
func (s *Scanner) Expect(token string) {
	if s.Take(token) == "" {
		s.Unexpected(strconv.Quote(token))
	}
}

// Name reads an identifier, or gives "".
func (s *Scanner) Name() string {
	if s.AtEnd() || startsWithDigit(s.Rest) {
		return ""
	}
	rest := strings.TrimLeftFunc(s.Rest, inName)
	name := s.Rest[:len(s.Rest)-len(rest)]
	s.Rest = rest
	return name
}

// Number reads a decimal number, if one comes next.
func (s *Scanner) Number() (t Term, found bool) {
	if s.AtEnd() || !startsWithDigit(strings.TrimPrefix(s.Rest, ".")) {
		return Term{}, false
	}
	rest := strings.TrimLeft(s.Rest, digits)
	if strings.HasPrefix(rest, ".") {
		rest = strings.TrimLeft(rest[1:], digits)
	}
	if strings.HasPrefix(rest, "e") || strings.HasPrefix(rest, "E") {
		if exponent := strings.TrimPrefix(strings.TrimPrefix(rest[1:], "+"), "-"); startsWithDigit(exponent) {
			rest = strings.TrimLeft(exponent, digits)
		}
	}
	text := s.Rest[:len(s.Rest)-len(rest)]
	s.Rest = rest
	number, err := values.ParseNumber(text)
	if err != nil {
		return s.Refuse("the number %.40s is out of range, or has too many digits to be kept", text), true
	}
	return Constant(number), true
}

// Sequence reads items with commas between them, up to and including shut.
func (s *Scanner) Sequence(item func() Term, shut string) []Term {
	var items []Term
	for !s.Failed() && s.Take(shut) == "" {
		items = append(items, item())
		if s.Take(",") == "" {
			s.Expect(shut)
			break
		}
	}
	return items
}

const digits = "0123456789"

func startsWithDigit(text string) bool { return text != "" && '0' <= text[0] && text[0] <= '9' }

func inName(r rune) bool {
	return r == '_' || r == '$' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}
