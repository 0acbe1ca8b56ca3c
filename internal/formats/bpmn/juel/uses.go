package juel

import (
	"slices"

	"github.com/flowledger/flowledger/internal/formats/foreign/term"
)

// Use is what expressions do with a variable, from which follows what a person could be asked for it.
type Use struct {
	Name string
	// Demanded means that it is read by its bare name, which fails in the other engines if it is not set.
	Demanded bool
	// Values are the constants that it is compared with. A test of it counts as true and false.
	Values []any
	// Measured means that it is calculated with, or compared with what is no constant. Opened means that it has members.
	Measured, Opened bool
}

func (r *Reader) read(name string, demanded bool) term.Term {
	value := Variable(name)
	if r.used[name] == nil && value.Name() != "" {
		if r.used == nil {
			r.used = map[string]*Use{}
		}
		r.used[name] = &Use{Name: name, Demanded: demanded}
		r.Uses = append(r.Uses, r.used[name])
	}
	return value
}

// Read gives a variable that a script reads.
func (r *Reader) Read(name string) term.Term { return r.read(name, false) }

// useOf gives a use that is thrown away for a term that is no variable.
func (r *Reader) useOf(t term.Term) *Use {
	if use := r.used[t.Name()]; use != nil {
		return use
	}
	return &Use{}
}

// Offer adds values, unless it has them.
func (u *Use) Offer(values ...any) {
	const most = 100
	for _, value := range values {
		if len(u.Values) < most && !slices.Contains(u.Values, value) {
			u.Values = append(u.Values, value)
		}
	}
}

// NoteTested says that the term serves as a condition.
func (r *Reader) NoteTested(t term.Term) { r.useOf(t).Offer(true, false) }

func (r *Reader) noteCompared(left, right term.Term) {
	for _, pair := range [][2]term.Term{{left, right}, {right, left}} {
		switch value, isConstant := pair[1].Value(); {
		case !isConstant:
			r.noteMeasured(pair[0])
		case value != nil:
			r.useOf(pair[0]).Offer(value)
		}
	}
}

func (r *Reader) noteMeasured(terms ...term.Term) {
	for _, t := range terms {
		r.useOf(t).Measured = true
	}
}

func (r *Reader) noteOpened(t term.Term) { r.useOf(t).Opened = true }
