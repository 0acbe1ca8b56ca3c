package expression

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/builtin"
)

// cursor is what #, #index and #acc stand for.
type cursor struct {
	element, accumulated any
	index                int
}

func (c cursor) pointer(name string) any {
	switch name {
	case "index":
		return c.index
	case "acc":
		return c.accumulated
	}
	return c.element
}

func takesPredicate(name string) bool { return builtin.Builtins[builtin.Index[name]].Predicate }

// loop is a call such as filter(list, # > 0).
type loop struct {
	*run
	call *ast.BuiltinNode
	list []any
}

// at gives the predicate's value for an element, or without a predicate the element.
func (l loop) at(index int, accumulated any) any {
	l.spend(1)
	if len(l.call.Arguments) < 2 {
		return l.list[index]
	}
	outer := l.cursor
	l.cursor = cursor{element: l.list[index], index: index, accumulated: accumulated}
	value := l.eval(l.call.Arguments[1])
	l.cursor = outer
	return value
}

// where yields the indexes at which the predicate is as wanted.
func (l loop) where(wanted, backward bool) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range l.list {
			if backward {
				i = len(l.list) - 1 - i
			}
			if asBool("the value of a predicate", l.at(i, l.cursor.accumulated)) == wanted && !yield(i) {
				return
			}
		}
	}
}

// first is the first such index, or -1.
func (l loop) first(wanted, backward bool) int {
	for i := range l.where(wanted, backward) {
		return i
	}
	return -1
}

func (l loop) mapped() []any {
	results := make([]any, len(l.list))
	for i := range l.list {
		results[i] = l.at(i, l.cursor.accumulated)
	}
	return results
}

func (l loop) pick(indexes []int) []any {
	picked := make([]any, len(indexes))
	for i, index := range indexes {
		picked[i] = l.list[index]
	}
	return picked
}

func (r *run) iterate(call *ast.BuiltinNode) any {
	l := loop{r, call, asList("the first argument of "+call.Name+"()", r.eval(call.Arguments[0]))}
	switch name := call.Name; name {
	case "all":
		return l.first(false, false) < 0
	case "none":
		return l.first(true, false) < 0
	case "any":
		return l.first(true, false) >= 0
	case "one":
		return len(slices.Collect(l.where(true, false))) == 1
	case "count":
		return len(slices.Collect(l.where(true, false)))
	case "filter":
		return l.pick(slices.Collect(l.where(true, false)))
	case "map":
		return l.mapped()
	case "sum":
		return r.sum(l.mapped())
	case "find", "findLast":
		if i := l.first(true, name == "findLast"); i >= 0 {
			return l.list[i]
		}
	case "findIndex", "findLastIndex":
		if i := l.first(true, name == "findLastIndex"); i >= 0 {
			return i
		}
	case "groupBy":
		return l.group()
	case "sortBy":
		return l.pick(r.order(l.mapped(), r.evalAll(call.Arguments[2:])))
	case "reduce":
		return l.reduce()
	}
	return nil
}

func (l loop) group() map[string]any {
	l.spend(objectSteps)
	groups := map[string]any{}
	for i, value := range l.mapped() {
		key := l.key(value)
		group, _ := groups[key].([]any)
		groups[key] = append(group, l.list[i])
	}
	return groups
}

func (l loop) reduce() any {
	var accumulated any
	from := 0
	switch {
	case len(l.call.Arguments) == 3:
		accumulated = l.eval(l.call.Arguments[2])
	case len(l.list) == 0:
		fail("reduce() of an empty list needs a first value as its third argument")
	default:
		accumulated, from = l.list[0], 1
	}
	for i := from; i < len(l.list); i++ {
		accumulated = l.at(i, accumulated)
	}
	return accumulated
}

func (r *run) sum(numbers []any) any {
	var total any = 0
	for _, number := range numbers {
		total = must(r.arithmetic("+", total, number))
	}
	return total
}

// order gives the indexes of keys, sorted stably in the optional direction.
func (r *run) order(keys, direction []any) []int {
	sign := 1
	if len(direction) > 0 && direction[0] != "asc" {
		if direction[0] != "desc" {
			fail(`the order must be "asc" or "desc"`)
		}
		sign = -1
	}
	before := r.steps
	r.weigh(keys, 0)
	r.spend((r.steps - before) * bits.Len(uint(len(keys))) / 2)
	indexes := make([]int, len(keys))
	for i := range indexes {
		indexes[i] = i
	}
	slices.SortFunc(indexes, func(i, j int) int {
		if order := compare(keys[i], keys[j]); order != 0 {
			return sign * order
		}
		return i - j
	})
	return indexes
}
