package form

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

// sheet is the values of the form's own fields, or of one row of a table.
type sheet struct {
	*filling
	form            *Form
	given, standing map[string]any
	// changed hides both. Nil in it means that the field has no value.
	changed map[string]any
	states  map[string]state

	// outer, table and row are set for a row, and trusted if its table is as it was before.
	outer   *sheet
	table   string
	row     int
	trusted bool
}

// state is how far a field's value can be relied on.
type state int

const (
	right state = iota
	// doubtful is a value that breaks a rule, or follows from one that does. Others can still be worked out from it.
	doubtful
	// unsettled is a value that is missing or of the wrong type, or cannot be worked out for that reason.
	unsettled
)

func (s *sheet) value(name string) (value any, found bool) {
	for _, layer := range [...]map[string]any{s.changed, s.given, s.standing} {
		value, found = layer[name]
		if found {
			break
		}
	}
	return value, found
}

// lookUp is what expressions see: a row's columns first.
func (s *sheet) lookUp(name string) (any, bool) {
	switch {
	case s.states[name] == unsettled:
		return nil, true
	case s.outer == nil:
		return s.value(name)
	case s.form.Has(name):
		value, _ := s.value(name)
		return value, true
	}
	return s.outer.lookUp(name)
}

// owner is the sheet that has a field, or nil if the name is no field's.
func (s *sheet) owner(name string) *sheet {
	for s != nil && !s.form.Has(name) {
		s = s.outer
	}
	return s
}

// sources gives the worst state among some fields, and whether any of them, in whichever form, has no value.
func (s *sheet) sources(names []string) (worst state, gap bool) {
	for _, name := range names {
		if owner := s.owner(name); owner != nil {
			value, _ := owner.value(name)
			worst, gap = max(worst, owner.states[name]), gap || value == nil
		} else {
			gap = gap || s.world.Lacks(name, s.lookUp)
		}
	}
	return worst, gap
}

func (s *sheet) set(name string, value any) {
	if s.changed == nil {
		s.changed = map[string]any{}
	}
	s.changed[name] = value
}

func (s *sheet) mark(name string, worse state) {
	if worse > s.states[name] {
		if s.states == nil {
			s.states = map[string]state{}
		}
		s.states[name] = worse
	}
}

func (s *sheet) path(name string) string {
	if s.outer == nil {
		return name
	}
	return fmt.Sprintf("%s[%d].%s", s.table, s.row, name)
}

// fault reports one of a field, unless it only follows from another's.
func (s *sheet) fault(f *field, code api.FaultCode, format string, args ...any) {
	if worst, _ := s.sources(f.reads); f.Value == "" || worst == right && !s.onlyGiven {
		s.report(f.Name, Fault{Field: s.path(f.Name), Code: code, Message: fmt.Sprintf(format, args...)})
	}
	s.mark(f.Name, doubtful)
	if code == api.FaultType || code == api.FaultRequired || code == api.FaultUnknown {
		s.mark(f.Name, unsettled)
	}
}

// report takes a fault of one of the sheet's fields, or of a check.
func (s *sheet) report(name string, fault Fault) {
	if _, given := s.Given[cmp.Or(s.table, name)]; s.onlyGiven && !given {
		return
	}
	if len(s.Faults) < MaxFaults && !s.Tolerated[fault] {
		s.Faults = append(s.Faults, fault)
	}
}

func (s *sheet) fill() {
	for _, f := range s.form.fields {
		if !s.applies(f) {
			continue
		}
		value, _ := s.value(f.Name)
		switch {
		case f.Value != "":
			value = s.compute(f)
		case value == nil && f.Default != nil && (!s.Partial || s.outer != nil):
			value = f.Default
			s.set(f.Name, value)
		}
		// An empty value that a plain field already has, or once took, stays good.
		_, given := s.given[f.Name]
		settled := f.plain && s.outer == nil && (!given || s.Recorded)
		switch {
		case s.states[f.Name] == unsettled:
		case f.Required && !s.Partial && (value == nil || !settled && f.isEmpty(value)):
			s.fault(f, api.FaultRequired, "is required")
		case value != nil && (given || !settled):
			s.accept(f, value)
		}
	}
}

// applies evaluates a field's condition, and takes its value away unless that holds.
func (s *sheet) applies(f *field) bool {
	if f.When == "" {
		return true
	}
	holds, err := s.holds(f.When)
	switch worst, gap := s.sources(f.reads); {
	case holds:
		return true
	case errors.Is(err, ErrNotKnown):
		s.set(f.Name, NotKnown{})
		return false
	case err != nil && worst == right && !gap && !s.onlyGiven:
		s.report(f.Name,
			Fault{Field: s.path(f.Name), Code: api.FaultCheck, Message: "has a condition that fails: " + err.Error()})
	}
	s.set(f.Name, nil)
	if len(s.Omitted) < MaxFaults {
		s.Omitted = append(s.Omitted, s.path(f.Name))
	}
	return false
}

func (s *sheet) holds(condition model.Expression) (bool, error) {
	value, err := s.world.Eval(condition, s.lookUp)
	holds, isBool := value.(bool)
	switch {
	case err != nil || isBool:
		return holds, err
	case value == nil:
		return false, errNoAnswer
	}
	return false, errors.New("it gave something other than true or false")
}

// compute gives a computed field its value. It has none while a field that it needs has none.
func (s *sheet) compute(f *field) any {
	value, err := s.world.Eval(f.Value, s.lookUp)
	if err == nil {
		value, err = f.rounded(value)
	}
	worst, gap := s.sources(f.reads)
	switch {
	case err == nil:
		s.mark(f.Name, min(worst, doubtful))
	case errors.Is(err, ErrNotKnown):
		value = NotKnown{}
	case worst != right:
		s.mark(f.Name, unsettled)
	case !gap:
		s.fault(f, api.FaultCheck, "cannot be worked out: %v", err)
		s.mark(f.Name, unsettled)
	}
	if old, _ := s.value(f.Name); value == nil || !values.Equal(old, value) {
		s.set(f.Name, value)
	}
	return value
}

// check passes a rule that cannot be decided because an optional field has no value.
func (s *sheet) check(c check) {
	holds, err := s.holds(c.Rule)
	if _, gap := s.sources(c.reads); holds || errors.Is(err, ErrNotKnown) || err != nil && gap {
		return
	}
	message := cmp.Or(c.Message, fmt.Sprintf("The rule `%.200s` does not hold.", c.Rule))
	if err != nil {
		message += fmt.Sprintf(" (The rule could not be checked: %v.)", err)
	}
	s.report(c.Field, Fault{Field: c.Field, Code: api.FaultCheck, Message: message})
}

var errNoAnswer = errors.New("it gave nothing, not true or false")
