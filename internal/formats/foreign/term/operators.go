package term

import (
	"github.com/flowledger/flowledger/aggregates/expression"
)

// Binary applies an operator of ours, with no coercion.
func Binary(kind Kind, left Term, operator string, right Term) Term {
	level := binding[operator]
	leftLevel := level
	if level == comparison { // We read a < b < c as a chain; they do not.
		leftLevel++
	}
	return join(kind, level, left.within(leftLevel), raw(" "+operator+" "), right.within(level+1))
}

// JoinedFrom notes that the term is the text of one value followed by that of another.
func (t Term) JoinedFrom(left, right Term) Term {
	t.sides = []Term{left, right}
	return t
}

// Pieces gives the values of which the term is the joined text, in order, or else the term itself.
func (t Term) Pieces() (pieces []Term) {
	for stack := []Term{t}; len(stack) > 0; {
		next := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if next.sides == nil {
			pieces = append(pieces, next)
		} else {
			stack = append(stack, next.sides[1], next.sides[0])
		}
	}
	return pieces
}

// Not negates a boolean.
func Not(t Term) Term { return join(Bool, prefix, raw("!"), t.within(atom)) }

// Negative negates a number.
func Negative(t Term) Term { return join(Number, prefix, raw("-"), t.within(atom)) }

// If chooses by a boolean.
func If(condition, then, otherwise Term) Term {
	kind := then.Kind
	if kind != otherwise.Kind {
		kind = Unknown
	}
	return join(kind, loosest, condition.within(disjunction), raw(" ? "), then.within(disjunction), raw(" : "),
		otherwise.within(disjunction))
}

// Coalesce gives the first, or the second if that is nil.
func Coalesce(first, second Term) Term {
	return join(Unknown, loosest, first.within(atom), raw(" ?? "), second.within(atom))
}

// Index reads a member or an element. What is not there is nil.
func Index(of, key Term) Term {
	if name, ok := key.Text(); ok && !of.constant && string(expression.Reference(name)) == name {
		return join(Unknown, atom, of.within(atom), raw("?."+name))
	}
	return Call(Unknown, "get", of, key)
}

// Equal compares after coercion.
func Equal(left, right Term) Term {
	if left.Kind == Nil || right.Kind == Nil || left.Kind == right.Kind && left.Kind != Unknown {
		return Binary(Bool, left, "==", right)
	}
	return Call(Bool, "looseEqual", left, right)
}

// Order applies <, <=, > or >= after coercion. It is false if a side is nil.
func Order(left Term, operator string, right Term) Term {
	if left.Kind == Number && right.Kind == Number {
		return Binary(Bool, left, operator, right)
	}
	sign, wanted := Call(Unknown, "looseCompare", left, right), Constant(1)
	if operator[0] == '<' {
		wanted = Constant(-1)
	}
	if len(operator) == 1 {
		return Binary(Bool, sign, "==", wanted)
	}
	return Binary(Bool, sign, "in", List(wanted, Constant(0)))
}

// Arithmetic applies +, -, *, / or % to the operands as numbers.
func Arithmetic(left Term, operator string, right Term) Term {
	return Binary(Number, left.As(Number, "number"), operator, right.As(Number, "number"))
}

// As applies a coercing function, unless the term is of that kind already.
func (t Term) As(kind Kind, function string) Term {
	if t.Kind == kind {
		return t
	}
	return Call(kind, function, t)
}
