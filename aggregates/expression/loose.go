package expression

import (
	"slices"
	"strings"

	"github.com/flowledger/flowledger/aggregates/values"
)

// The operators of other languages, for imported models.

func either[T any](a, b any) bool {
	_, left := a.(T)
	_, right := b.(T)
	return left || right
}

// looseEqual is JUEL's ==. The first of number, boolean and string that either
// side is decides what both become.
func looseEqual(r *run, args []any) (any, error) {
	a, b := args[0], args[1]
	switch {
	case a == nil || b == nil:
	case isNumber(a) || isNumber(b):
		a, b = toNumber(a), toNumber(b)
	case either[bool](a, b):
		a, b = toBoolean(a), toBoolean(b)
	case either[string](a, b):
		a, b = text(a), text(b)
	}
	return r.equal(a, b), nil
}

// looseCompare is the order behind JUEL's < and >.
func looseCompare(_ *run, args []any) (any, error) {
	a, b := args[0], args[1]
	switch {
	case a == nil || b == nil:
		return nil, nil
	case isNumber(a) || isNumber(b):
		a, b = toNumber(a), toNumber(b)
	case either[string](a, b), either[bool](a, b):
		a, b = text(a), text(b)
	}
	return compare(a, b), nil
}

// scriptEqual is JavaScript's ==. Two texts are compared as they are, and any other mix as numbers.
func scriptEqual(r *run, args []any) (any, error) {
	a, b := args[0], args[1]
	switch scalar := isNumber(a) || isNumber(b) || either[bool](a, b); {
	case a == nil || b == nil:
	case scalar:
		a, b = scriptToNumber(a), scriptToNumber(b)
		return a != nil && b != nil && r.equal(a, b), nil
	case either[string](a, b):
		a, b = scriptText(a), scriptText(b)
	}
	return r.equal(a, b), nil
}

// scriptToNumber gives nil for NaN.
func scriptToNumber(value any) any {
	if number, isNumeric := scriptNumber(value); isNumeric {
		return number
	}
	source := strings.TrimSpace(scriptText(value))
	if source == "" {
		return 0
	}
	number, err := values.ParseNumber(source)
	if err != nil {
		return nil
	}
	return number
}

// includes is Java's contains(), of a text or of a list.
func includes(r *run, args []any) (any, error) {
	if whole, isText := args[0].(string); isText {
		return strings.Contains(whole, text(args[1])), nil
	}
	isIt := func(element any) bool { return r.equal(element, args[1]) }
	return slices.ContainsFunc(asList("what is searched", args[0]), isIt), nil
}

// plus is JavaScript's +, with nil as its null.
func plus(r *run, args []any) (any, error) {
	a, leftNumeric := scriptNumber(args[0])
	b, rightNumeric := scriptNumber(args[1])
	if leftNumeric && rightNumeric {
		return r.arithmetic("+", a, b)
	}
	return scriptText(args[0]) + scriptText(args[1]), nil
}

func scriptNumber(value any) (any, bool) {
	switch value {
	case nil, false:
		return 0, true
	case true:
		return 1, true
	}
	return value, isNumber(value)
}

func scriptText(value any) string {
	switch v := value.(type) {
	case nil:
		return "null"
	case map[string]any:
		return "[object Object]"
	case []any:
		parts := make([]string, len(v))
		for i, element := range v {
			if element != nil {
				parts[i] = scriptText(element)
			}
		}
		return strings.Join(parts, ",")
	}
	return text(value)
}
