package graph

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flowledger/flowledger/aggregates/schedule"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/model"
)

// maxProblems bounds the errors, and apart from them the warnings, of one model.
const maxProblems = 500

// Validate finds what is wrong with a model on its own, errors first. Places may be empty.
func Validate(g *Graph, places model.Places) []model.Problem {
	v := &validator{g: g, places: places}
	v.checkModel()
	v.checkBody(v.atModel(), g.Top, g.Model.Nodes, g.Model.Lines, nil, map[string]bool{})
	for _, n := range g.Nodes {
		v.checkNode(n)
	}
	v.checkReach()
	if !v.misshapen {
		v.checkDeadlocks()
	}
	return append(v.errors, v.warnings...)
}

type validator struct {
	g                *Graph
	places           model.Places
	errors, warnings []model.Problem
	// misshapen says that the graph is not the one that its author meant, so
	// that exploring it would only mislead.
	misshapen bool
}

func (v *validator) add(problem model.Problem) {
	list := &v.warnings
	if problem.Severity == model.SeverityError {
		list = &v.errors
	}
	if len(*list) < maxProblems {
		*list = append(*list, problem)
	}
}

// subject is the part of a model that a problem is about: a line, else a node,
// else a top-level key, else the whole.
type subject struct {
	v    *validator
	node *model.Node
	line *model.Line
	key  string
}

func (v *validator) atModel() subject             { return subject{v: v} }
func (v *validator) atNode(n *model.Node) subject { return subject{v: v, node: n} }
func (v *validator) atLine(l *model.Line) subject { return subject{v: v, line: l} }
func (v *validator) atKey(key string) subject     { return subject{v: v, key: key} }

func (s subject) problem(severity model.Severity, code, message string) model.Problem {
	p := model.Problem{Severity: severity, Code: code}
	switch {
	case s.line != nil:
		p.Node, p.LineID = s.line.From, LineID(s.line)
		p.Line = s.v.places.Lines[p.LineID]
		p.Message = fmt.Sprintf("line %.260q: %s", p.LineID, message)
	case s.node != nil:
		p.Node, p.Line = s.node.ID, s.v.places.Nodes[s.node.ID]
		p.Message = fmt.Sprintf("node %.130q: %s", p.Node, message)
	case s.key != "":
		p.Line, p.Message = s.v.places.Keys[s.key], s.key+": "+message
	default:
		p.Line, p.Message = s.v.places.Keys["nodes"], "the model: "+message
	}
	return p
}

func (s subject) fail(code, format string, args ...any) {
	s.v.add(s.problem(model.SeverityError, code, fmt.Sprintf(format, args...)))
}

// misshape is fail for a fault in the graph's shape.
func (s subject) misshape(code, format string, args ...any) {
	s.v.misshapen = true
	s.fail(code, format, args...)
}

func (s subject) warn(code, format string, args ...any) {
	s.v.add(s.problem(model.SeverityWarning, code, fmt.Sprintf(format, args...)))
}

func (s subject) id(what, id string) {
	if err := values.CheckID(what, id); err != nil {
		s.fail("bad_id", "%v", err)
	}
}

func (s subject) require(key string, present bool, meaning string) {
	if !present {
		s.fail("missing_key", "%q is missing; add it, with %s", key, meaning)
	}
}

func (s subject) notNegative(key string, number int) {
	if number < 0 {
		s.fail("bad_value", "%s is %d; write a number above 0, or leave it out", key, number)
	}
}

func (s subject) expression(key string, source model.Expression) {
	if _, err := s.v.g.program(source); err != nil {
		s.fail("bad_expression", "%s is not a valid expression: %v; correct %.80q", key, err, source)
	}
}

func (s subject) duration(key string, duration model.Duration) {
	if duration == "" {
		return
	}
	length, err := schedule.ParseDuration(duration)
	if err != nil {
		s.fail("bad_duration", "%s: %v", key, err)
	} else if length == 0 && key == "every" {
		s.fail("bad_duration", "every is zero, so it would fire without pause; give it a length")
	}
}

// exactlyOne checks that one of the keys is present.
func (s subject) exactlyOne(keys []string, present ...bool) {
	switch count := len(slices.DeleteFunc(present, func(is bool) bool { return !is })); {
	case count == 0:
		s.fail("missing_key", "add one of %s", alternatives(keys))
	case count > 1:
		s.fail("bad_value", "keep only one of %s", alternatives(keys))
	}
}

// oneOf checks a key that may be absent.
func oneOf[T ~string](s subject, key string, value T, allowed ...T) bool {
	if value == "" || slices.Contains(allowed, value) {
		return true
	}
	s.fail("bad_value", "%s is %.60q; write %s", key, value, alternatives(allowed))
	return false
}

func alternatives[T ~string](words []T) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = fmt.Sprintf("%q", word)
	}
	last := len(quoted) - 1
	if last == 0 {
		return quoted[0]
	}
	return strings.Join(quoted[:last], ", ") + " or " + quoted[last]
}
