// Package term holds what the translators of other engines' expression
// languages share: a scanner for their source, and the pieces from which they
// build an expression of ours.
package term

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/flowledger/flowledger/aggregates/expression"
	"github.com/flowledger/flowledger/model"
)

// MaxSize is the longest translation of one expression, in bytes.
const MaxSize = 64 << 10

// Kind is what a term is known to give before it runs. Knowing it spares a coercion.
type Kind int

// The kinds.
const (
	Unknown Kind = iota
	Nil
	Bool
	Number
	String
)

// How tightly a term binds, from loosest to tightest.
const (
	loosest = iota
	disjunction
	conjunction
	comparison
	sum
	product
	prefix
	atom
)

var binding = map[string]int{
	"||": disjunction, "&&": conjunction,
	"==": comparison, "!=": comparison, "<": comparison, "<=": comparison, ">": comparison, ">=": comparison,
	"in": comparison,
	"+":  sum, "-": sum, "*": product, "/": product, "%": product,
}

// Term is part of an expression. It is kept as a tree, so that building one
// costs no more than its size.
type Term struct {
	Kind     Kind
	text     string
	parts    []Term
	size     int
	level    int
	constant bool
	value    any
	members  map[string]Term
	name     string
	// sides are the two values of which it is the joined text.
	sides []Term
}

func raw(text string) Term { return Term{text: text, size: len(text), level: atom} }

func join(kind Kind, level int, parts ...Term) Term {
	size := 0
	for _, part := range parts {
		size = min(size+part.size, MaxSize+1)
	}
	return Term{Kind: kind, level: level, parts: parts, size: size}
}

// Constant gives a value, which is anything that a variable may hold.
func Constant(value any) Term {
	t := raw(string(expression.Literal(value)))
	t.constant, t.value = true, value
	t.size = min(t.size, MaxSize/2) // Only repetition is a danger, not one long text.
	switch value.(type) {
	case nil:
		t.Kind = Nil
	case bool:
		t.Kind = Bool
	case int, float64:
		t.Kind = Number
	case string:
		t.Kind = String
	}
	if strings.HasPrefix(t.text, "-") {
		t.level = prefix
	}
	return t
}

// Variable reads a variable of any name.
func Variable(name string) Term {
	t := raw(string(expression.Reference(name)))
	if name == "starter" || name == "businessKey" { // Ours would hide it.
		t = Call(Unknown, "variable", Constant(name))
	}
	t.name = name
	return t
}

// Name is that of the variable which the term reads as it is, or empty.
func (t Term) Name() string { return t.name }

// Verbatim is an expression of ours as it stands.
func Verbatim(source model.Expression) Term { return join(Unknown, loosest, raw(string(source))) }

var placeholder = regexp.MustCompile(`\$[1-9]`)

// Written is an expression of ours, with the arguments in place of $1, $2 and so on. One that is not given is nil.
func Written(source model.Expression, arguments ...Term) Term {
	marks := placeholder.FindAllString(string(source), -1)
	var parts []Term
	for i, text := range placeholder.Split(string(source), -1) {
		parts = append(parts, raw(text))
		if i == len(marks) {
			break
		}
		argument := Constant(nil)
		if number := int(marks[i][1] - '1'); number < len(arguments) {
			argument = arguments[number]
		}
		parts = append(parts, argument.within(atom))
	}
	return join(Unknown, loosest, parts...)
}

// Whole says of a written term that it is one call, and what that gives.
func (t Term) Whole(kind Kind) Term {
	t.Kind, t.level = kind, atom
	return t
}

// Builtin reads something that the engine provides, such as "starter".
func Builtin(kind Kind, name string) Term { return join(kind, atom, raw(name)) }

// Call applies a function.
func Call(kind Kind, function string, arguments ...Term) Term {
	return enclose(kind, function+"(", arguments, ")")
}

// List makes a list.
func List(items ...Term) Term {
	list, values := enclose(Unknown, "[", items, "]"), make([]any, len(items))
	for i, item := range items {
		if !item.constant {
			return list
		}
		values[i] = item.value
	}
	list.constant, list.value = true, values
	return list
}

// Entry is a member for Object.
func Entry(key string, value Term) Term {
	entry := join(Unknown, loosest, Constant(key), raw(": "), value)
	entry.members = map[string]Term{key: value}
	return entry
}

// Object makes an object from entries.
func Object(entries ...Term) Term {
	object := enclose(Unknown, "{", entries, "}")
	object.members = make(map[string]Term, len(entries))
	for _, entry := range entries {
		maps.Copy(object.members, entry.members)
	}
	return object
}

func enclose(kind Kind, open string, items []Term, shut string) Term {
	parts := append(make([]Term, 0, 2*len(items)+2), raw(open))
	for i, item := range items {
		if i > 0 {
			parts = append(parts, raw(", "))
		}
		parts = append(parts, item)
	}
	return join(kind, atom, append(parts, raw(shut))...)
}

// Value gives the value of a constant, or of a list of constants.
func (t Term) Value() (value any, constant bool) { return t.value, t.constant }

// Text gives the value of a constant string.
func (t Term) Text() (text string, ok bool) {
	text, ok = t.value.(string)
	return text, ok
}

// Members gives the members of an object that is written out.
func (t Term) Members() (members map[string]Term, known bool) {
	object, isConstant := t.value.(map[string]any)
	if !isConstant {
		return t.members, t.members != nil
	}
	members = make(map[string]Term, len(object))
	for name, member := range object {
		members[name] = Constant(member)
	}
	return members, true
}

// Expression writes the term out.
func (t Term) Expression() model.Expression {
	var out strings.Builder
	for stack := []*Term{&t}; len(stack) > 0; {
		next := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		out.WriteString(next.text)
		for i := range slices.Backward(next.parts) {
			stack = append(stack, &next.parts[i])
		}
	}
	return model.Expression(out.String())
}

func (t Term) within(level int) Term {
	if t.level >= level {
		return t
	}
	return join(t.Kind, atom, raw("("), t, raw(")"))
}
