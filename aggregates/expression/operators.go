package expression

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/expr-lang/expr/ast"

	"github.com/flowledger/flowledger/aggregates/values"
)

func (r *run) unary(operator string, operand any) any {
	if operator == "!" || operator == "not" {
		return !asBool("what follows not", operand)
	}
	if _, ok := operand.(time.Duration); !ok && !isNumber(operand) {
		fail("what follows %s must be a number, not %s", operator, kind(operand))
	}
	if fraction, ok := operand.(float64); ok && operator == "-" {
		return -fraction
	}
	if operator == "-" {
		return must(r.arithmetic("*", operand, -1))
	}
	return operand
}

func (r *run) binary(n *ast.BinaryNode) any {
	left := r.eval(n.Left)
	switch n.Operator {
	case "&&", "and":
		return asBool("each side of and", left) && asBool("each side of and", r.eval(n.Right))
	case "||", "or":
		return asBool("each side of or", left) || asBool("each side of or", r.eval(n.Right))
	case "??":
		if left != nil {
			return left
		}
		return r.eval(n.Right)
	}
	right := r.eval(n.Right)
	switch n.Operator {
	case "==":
		return r.equal(left, right)
	case "!=":
		return !r.equal(left, right)
	case "in":
		return r.holds(right, left)
	case "..":
		return r.span(asInt("the start of a range", left), asInt("the end of a range", right))
	}
	r.weigh(left, 0)
	r.weigh(right, 0)
	switch n.Operator {
	case "<":
		return compare(left, right) < 0
	case "<=":
		return compare(left, right) <= 0
	case ">":
		return compare(left, right) > 0
	case ">=":
		return compare(left, right) >= 0
	case "contains", "startsWith", "endsWith", "matches":
		return left != nil && right != nil && r.search(n.Operator, left, right)
	}
	return must(r.arithmetic(n.Operator, left, right))
}

func (r *run) equal(a, b any) bool {
	if a == nil || b == nil {
		return a == nil && b == nil
	}
	if x, ok := a.(time.Time); ok {
		y, ok := b.(time.Time)
		return ok && x.Equal(y)
	}
	r.weigh(a, 0)
	return values.Equal(a, b)
}

func (r *run) holds(collection, wanted any) bool {
	switch collection := collection.(type) {
	case nil:
		return false
	case map[string]any:
		_, ok := collection[r.key(wanted)]
		return ok
	}
	return slices.ContainsFunc(asList("what follows in", collection), func(element any) bool {
		r.spend(1)
		return r.equal(element, wanted)
	})
}

func (r *run) span(from, to int) []any {
	if to < from {
		return []any{}
	}
	r.spend(to - from)
	list := make([]any, to-from+1)
	for i := range list {
		list[i] = from + i
	}
	return list
}

func (r *run) search(operator string, left, right any) bool {
	what := "each side of " + operator
	whole, part := asString(what, left), asString(what, right)
	switch operator {
	case "contains":
		return strings.Contains(whole, part)
	case "startsWith":
		return strings.HasPrefix(whole, part)
	case "endsWith":
		return strings.HasSuffix(whole, part)
	}
	return r.matches(whole, part)
}

func compare(a, b any) int {
	if order, ok := values.CompareNumbers(a, b); ok {
		return order
	}
	switch x := a.(type) {
	case string:
		if y, ok := b.(string); ok {
			return cmp.Compare(x, y)
		}
	case time.Time:
		if y, ok := b.(time.Time); ok {
			return x.Compare(y)
		}
	case time.Duration:
		if y, ok := b.(time.Duration); ok {
			return cmp.Compare(x, y)
		}
	}
	fail("cannot compare %s with %s%s", kind(a), kind(b), unsetHint(a, b))
	return 0
}

func unsetHint(a, b any) string {
	if a == nil || b == nil {
		return "; a variable that is not set is nil, so set it or write (name ?? 0)"
	}
	return ""
}
